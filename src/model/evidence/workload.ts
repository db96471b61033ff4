// The names that the page, the evidence and the checks share. No zod here, since the probes import it.

/** What each pass tallies as it is encoded. */
export const DRAW_COUNT_NAMES = [
  'draws',
  'bundles',
  'indirectDraws',
  'instancedDraws',
  'alphaDraws',
  'triangles',
  'alphaTriangles',
  'vertices',
] as const;
export const COUNT_NAMES = ['calls', 'views', 'passes', 'clears', 'blurPasses', ...DRAW_COUNT_NAMES] as const;
export type CountName = (typeof COUNT_NAMES)[number];

/** Whose work is counted. The frame's includes the other two. */
export const SCOPES = ['shadow', 'contact', 'frame'] as const;
export type Scope = (typeof SCOPES)[number];

/** In milliseconds. Each is the stem of its metric ids. */
export const TIME_SERIES = [
  'frame.cpu',
  'frame.gpu',
  'frame.presented',
  'shadow.cpu',
  'shadow.cpu.traversal',
  'shadow.cpu.encode',
  'shadow.gpu',
  'receiver.gpu',
  'contact.cpu',
  'contact.gpu',
] as const;
export type TimeSeries = (typeof TIME_SERIES)[number];

/** Whether a series, or a metric of one, is known only for frames that were rasterised. */
export const needsPixels = (name: string): boolean => /\.(gpu|presented)\b/.test(name);

/** What is kept of every frame. `elapsed` is the time in milliseconds from the first frame's start to this one's. */
export const SERIES = [...TIME_SERIES, 'shadow.draws', 'frame.draws', 'elapsed'] as const;
export type Series = (typeof SERIES)[number];

/** Null is a time that could not be observed. */
export type FrameRow = Record<Series, number | null>;

export const recordOf = <Key extends string, Value>(
  keys: readonly Key[],
  make: (key: Key) => Value,
): Record<Key, Value> => Object.fromEntries(keys.map((key) => [key, make(key)])) as Record<Key, Value>;

import type { SamplePlan } from '../../model/evidence/trace.ts';

const RASTER_FRAMES = 8;
const RECEIVER_FRAMES = 4;

/** The middles of `count` equal parts of `length`. */
const middles = (count: number, length: number): number[] =>
  Array.from({ length: count }, (_, part) => ((part + 0.5) * length) / count);

/**
 * Frames that stand for a whole path, given its shadow draws in each. A frame's chance is in proportion to its draws,
 * so a cache's one heavy update is not missed, and its weight undoes that: the weighted mean estimates the path's.
 */
export function sampleAlong(draws: number[]): SamplePlan {
  const drawing = [...draws.keys()].filter((frame) => draws[frame] > 0);
  const shares = new Map(drawing.length > RASTER_FRAMES ? [] : drawing.map((frame) => [frame, 1]));
  if (drawing.length > RASTER_FRAMES) {
    let total = 0;
    const upTo = draws.map((count) => {
      total += count;
      return total;
    });
    for (const draw of middles(RASTER_FRAMES, total)) {
      const frame = upTo.findIndex((sum) => sum > draw);
      shares.set(frame, (shares.get(frame) ?? 0) + total / RASTER_FRAMES / draws[frame]);
    }
  }
  return {
    from: 0,
    raster: [...shares].map(([frame, frames]) => [frame, (frames * shares.size) / draws.length]),
    receivers: middles(Math.min(RECEIVER_FRAMES, draws.length), draws.length).map(Math.floor),
  };
}

/** The frames from `from` on: one if all draw alike, else enough to meet most caches' updates. */
export function sampleAfter(from: number, isEven: boolean): SamplePlan {
  const length = isEven ? 1 : RASTER_FRAMES;
  return { from, raster: Array.from({ length }, (_, index) => [from + index, 1]), receivers: [from + length - 1] };
}

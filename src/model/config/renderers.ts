import { kindsWith, type RendererKind, type TopologyKind } from './plan.ts';

export const RENDERER_NAMES: Record<RendererKind, string> = {
  webgpu: 'WebGPURenderer',
  webgl: 'WebGLRenderer',
  'webgl-fallback': 'WebGPURenderer on WebGL 2',
};

/** Older revisions of three are refused. */
export const OLDEST_REVISIONS: Record<RendererKind, number> = { webgpu: 176, webgl: 150, 'webgl-fallback': 176 };
/** An app brings its own loaders and addons, so it may be older. Before this, a light has no `shadow` with a map for each type. */
export const OLDEST_IN_APPS: Record<RendererKind, number> = { ...OLDEST_REVISIONS, webgl: 74 };
/** A newer one gets a warning. */
export const NEWEST_REVISION = 188;
export const OLDEST_FOR_SHADOW_NODES = 185;

/** What version 0.1 stored names no renderer: it knew only one. */
export const rendererOf = ({ renderer = 'webgpu' }: { renderer?: RendererKind }): RendererKind => renderer;

export function revisionObstacle(
  renderer: RendererKind,
  revision: number | string,
  oldests = OLDEST_REVISIONS,
): string | undefined {
  const oldest = oldests[renderer];
  if (!(Number.parseInt(String(revision), 10) < oldest)) return undefined;
  return `three r${revision}; shadowcheck checks ${RENDERER_NAMES[renderer]} from r${oldest} on.`;
}

const FIRST_REVISION_WITH_SUN_LIGHT = 186;

export const runsShadowNodes = (renderer: RendererKind, revision: number): boolean =>
  renderer !== 'webgl' && !(revision < OLDEST_FOR_SHADOW_NODES);

/** Why shadowcheck cannot set this topology up there, if it cannot. */
export function topologyObstacle(kind: TopologyKind, renderer: RendererKind, revision: number): string | undefined {
  if (kind !== 'as-authored' && revision < OLDEST_REVISIONS.webgl)
    return `The topology ${kind} needs three r${OLDEST_REVISIONS.webgl} or later, not r${revision}.`;
  if (kind === 'sun' && revision < FIRST_REVISION_WITH_SUN_LIGHT)
    return `three r${revision} has no SunLight: it came with r${FIRST_REVISION_WITH_SUN_LIGHT}.`;
  const isNode =
    [...kindsWith('cached'), ...kindsWith('nodes')].includes(kind) || (kind === 'csm' && renderer !== 'webgl');
  if (!isNode || runsShadowNodes(renderer, revision)) return undefined;
  const needed = `WebGPURenderer and three r${OLDEST_FOR_SHADOW_NODES} or later`;
  return `The topology ${kind} needs ${needed}, not ${renderer === 'webgl' ? RENDERER_NAMES[renderer] : `r${revision}`}.`;
}

/** Where a case ran, as its evidence says. Null if it never got that far. */
export type RanOn = { three: string; renderer?: RendererKind } | null;

export const obstacleOn = (ranOn: RanOn, kind: TopologyKind): string | undefined =>
  ranOn ? topologyObstacle(kind, rendererOf(ranOn), Number.parseInt(ranOn.three, 10)) : undefined;

/** Those of `kinds` that could run there. Advice names no others. */
export const kindsThatRun = (ranOn: RanOn, kinds: TopologyKind[]): TopologyKind[] =>
  kinds.filter((kind) => ranOn && !obstacleOn(ranOn, kind));

/** A sentence to add to advice. Empty if none of `kinds` could run. */
export function orUse(ranOn: RanOn, remedy: string, kinds: TopologyKind[]): string {
  const possible = kindsThatRun(ranOn, kinds);
  return possible.length > 0 ? ` Or ${remedy} (the topology ${possible.join(' or ')}).` : '';
}

export const orPackMaps = (ranOn: RanOn): string =>
  orUse(ranOn, "pack a sun's cascades into one texture", ['sun', 'cascade-atlas', 'clipmap']);

/** Before it, a point light's six faces lie side by side in one flat map. */
export const FIRST_REVISION_WITH_CUBE_MAPS = 182;
export const FIRST_REVISION_WITH_NORMAL_BIAS = 118;

/** Where to put a cut-out so that both the picture and `WebGPURenderer`'s shadow pass obey it on this revision. */
export function cutOutAdvice(revision: number): string {
  const places = [
    revision >= 183 && 'in `maskNode`',
    revision >= 181 && "in `colorNode`'s alpha with an `alphaTest` such as 0.5",
    revision < 183 && 'in an `alphaMap` with an `alphaTest` such as 0.5',
  ].filter(Boolean);
  const upgrade = revision < 183 ? ' From r183 the shadow pass reads `maskNode` too.' : '';
  return `Put the cut-out ${places.join(', or ')}: both passes read that.${upgrade}`;
}

import { kindsWith, type RendererKind, type TopologyKind } from './plan.ts';

export const RENDERER_NAMES: Record<RendererKind, string> = {
  webgpu: 'WebGPURenderer',
  webgl: 'WebGLRenderer',
  'webgl-fallback': 'WebGPURenderer on WebGL 2',
};

/** Older revisions of three are refused. */
export const OLDEST_REVISIONS: Record<RendererKind, number> = { webgpu: 176, webgl: 150, 'webgl-fallback': 176 };
/** A newer one gets a warning. */
export const NEWEST_REVISION = 188;
export const OLDEST_FOR_SHADOW_NODES = 185;

/** What version 0.1 stored names no renderer: it knew only one. */
export const rendererOf = ({ renderer = 'webgpu' }: { renderer?: RendererKind }): RendererKind => renderer;

export function revisionObstacle(renderer: RendererKind, revision: number): string | undefined {
  const oldest = OLDEST_REVISIONS[renderer];
  if (!(revision < oldest)) return undefined;
  return `three r${revision}; shadowcheck checks ${RENDERER_NAMES[renderer]} from r${oldest} on.`;
}

/** Why shadowcheck cannot set this topology up there, if it cannot. */
export function topologyObstacle(kind: TopologyKind, renderer: RendererKind, revision: number): string | undefined {
  if (![...kindsWith('cached'), ...kindsWith('nodes')].includes(kind)) return undefined;
  const fits = renderer !== 'webgl';
  if (fits && !(revision < OLDEST_FOR_SHADOW_NODES)) return undefined;
  const needed = `WebGPURenderer and three r${OLDEST_FOR_SHADOW_NODES} or later`;
  return `The topology ${kind} needs ${needed}, not ${fits ? `r${revision}` : RENDERER_NAMES[renderer]}.`;
}

/** Before it, a point light's six faces lie side by side in one flat map. */
export const FIRST_REVISION_WITH_CUBE_MAPS = 182;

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

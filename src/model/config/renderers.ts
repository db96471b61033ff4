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
  const isOurs = kindsWith('cached').includes(kind);
  if (!isOurs && !kindsWith('nodes').includes(kind)) return undefined;
  const fits = isOurs ? renderer === 'webgpu' : renderer !== 'webgl';
  if (fits && !(revision < OLDEST_FOR_SHADOW_NODES)) return undefined;
  const needed = `WebGPURenderer${isOurs ? ' on WebGPU' : ''} and three r${OLDEST_FOR_SHADOW_NODES} or later`;
  return `The topology ${kind} needs ${needed}, not ${fits ? `r${revision}` : RENDERER_NAMES[renderer]}.`;
}

import type { Material, Vector2 } from 'three/webgpu';
import type { ChunkShadow } from '../../renderer/describe-light.ts';
import { builtShadowNode, noteBuiltShadow } from '../../renderer/shadow-terms.ts';
import { firstCascades } from '../../three/cascade-lights.ts';
import { type ShadowLight, threeRevision } from '../../three/internals.ts';
import type { ProgramInfo } from '../api/programs.ts';
import { filtersOfItsOwn } from '../stock-glsl.ts';

// `WebGLRenderer` has no shadow nodes. What its shaders show of a light's shadow stands in for one.

const FIRST_REVISION_WITH_DEPTH_TEXTURES = 182;

function standInFor(light: ShadowLight): ChunkShadow {
  if (!builtShadowNode(light)) noteBuiltShadow(light, { isShadowNode: true });
  return builtShadowNode(light) as ChunkShadow;
}

export const noteLight = (light: ShadowLight): void => void standInFor(light);

interface CsmUniforms {
  CSM_cascades?: { value: Vector2[] };
  cameraNear?: { value: number };
  shadowFar?: { value: number };
}

/** The `CSM` addon takes the first directional lights for its cascades, and gives their ranges to each material. */
export function noteCascades(suns: ShadowLight[], { defines }: Material, uniforms: CsmUniforms = {}): void {
  const { CSM_cascades: splits, cameraNear, shadowFar } = uniforms;
  if (!splits || !cameraNear || !shadowFar || suns.length < splits.value.length) return;
  const lights = suns.slice(0, splits.value.length);
  for (const light of lights) firstCascades.set(light, lights[0]);
  const cascades = {
    splits: splits.value,
    metres: shadowFar.value - cameraNear.value,
    fade: 'CSM_FADE' in Object(defines),
  };
  Object.assign(standInFor(lights[0]), { isShadowNode: false, lights, cascades });
}

const filters = new WeakMap<ProgramInfo, ChunkShadow['filter']>();

function filterIn({ fragmentCode, samplers }: ProgramInfo): ChunkShadow['filter'] {
  if (!samplers.some(({ name }) => name.endsWith('ShadowMap[0]'))) return undefined;
  // drei's SoftShadows, which looks this many texels around for blockers and blurs by at most about as much.
  const size = /#define PENUMBRA_FILTER_SIZE float\(([\d.]+)\)/.exec(fragmentCode)?.[1];
  if (size) return { name: 'custom', reachTexels: () => Number(size) };
  if (filtersOfItsOwn(fragmentCode)) return { name: 'custom' };
  const type = /#define SHADOWMAP_TYPE_(\w+)/.exec(fragmentCode)?.[1];
  if (type === 'BASIC') return { name: 'basic' };
  // These revisions sample a square, whose corners lie further out than its radius.
  if (type === 'PCF' && threeRevision() < FIRST_REVISION_WITH_DEPTH_TEXTURES)
    return { name: 'pcf', reachTexels: (radius) => (radius + 0.5) * Math.SQRT2 };
  return type === 'PCF' ? { name: 'pcf' } : undefined;
}

/** The filter that a shader has is not always the one that `shadowMap.type` asks for. */
export function noteFilter(program: ProgramInfo, lights: ShadowLight[][]): void {
  if (!filters.has(program)) filters.set(program, filterIn(program));
  const filter = filters.get(program);
  if (!filter) return;
  for (const ofType of lights)
    for (const light of ofType) if (!('isPointLight' in light)) standInFor(light).filter = filter;
}

import {
  BasicShadowMap,
  PCFShadowMap,
  PCFSoftShadowMap,
  type ShadowMapType,
  VSMShadowMap,
  type WebGPURenderer,
} from 'three/webgpu';
import { FILTERS, type Filter } from '../../model/config/plan.ts';
import { PageProblem } from '../runtime/page-problem.ts';
import { threeRevision } from '../three/internals.ts';

export const isClassic = (renderer: WebGPURenderer): boolean => 'isWebGLRenderer' in renderer;

const SHADOW_TYPES: Record<Filter, ShadowMapType> = {
  basic: BasicShadowMap,
  pcf: PCFShadowMap,
  'pcf-soft': PCFSoftShadowMap,
  vsm: VSMShadowMap,
};

/** Selects `filter`, if the plan names one, and returns the filter that will run. */
export function selectFilter(renderer: WebGPURenderer, filter: Filter | undefined): Filter {
  const revision = threeRevision();
  const hasPcfSoft = revision < (isClassic(renderer) ? 182 : 186);
  if (filter === 'pcf-soft' && !hasPcfSoft) {
    throw new PageProblem('unsupported', `three r${revision} has no PCFSoft filter on this renderer.`, "Use 'pcf'.");
  }
  if (filter) renderer.shadowMap.type = SHADOW_TYPES[filter];
  const selected = FILTERS.find((name) => SHADOW_TYPES[name] === renderer.shadowMap.type) ?? 'pcf';
  return selected === 'pcf-soft' && !hasPcfSoft ? 'pcf' : selected;
}

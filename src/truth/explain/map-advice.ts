import { kindsWith } from '../../model/config/plan.ts';
import type { Fault, LightResult } from '../../model/evidence/truth.ts';
import type { Change } from '../../model/result/change.ts';
import { type Adviser, type Diagnosed, isWebGl } from './cause.ts';
import { metres, onLight, round } from './changes.ts';
import { isOneMap, largestMapOf, type Refit, refit, WHOLE_MAP, withinMap } from './fit-map.ts';

/** The nodes of `shadowcheck/shadows` take their sizes and biases as options, and ignore the light's. */
const OWN_NODES: string[] = [...kindsWith('cached'), 'cached-spot', 'cached-point'];

/** The `CSM` addon has a light for each cascade and places them itself, so no one light's property is the fix. */
export const isCsmAddon = (light: LightResult): boolean => isWebGl(light) && light.topology === 'csm';

/** Clears the slope under the filter's whole support at any angle, and keeps within what counts as attached. */
export const fittingNormalBias = ({ texelMetres, supportTexels }: Fault): number => round(texelMetres * supportTexels);

/** The author's normal bias, if that is enough. */
export const enoughNormalBias = (fault: Fault, light: LightResult): Change[] =>
  onLight(
    light,
    { 'shadow.normalBias': Math.max(fault.normalBiasMetres, fittingNormalBias(fault)) },
    'lit faces that are in the map need a bias, and one along the normal lifts no shadow',
  );

export const perMap = (light: LightResult, { map }: Fault): string =>
  isOneMap(light) ? '' : ` This is for ${map}; each map needs a bias for its own texels.`;

/** For advice on a map's size or bias, where those are not the light's to set. */
export const unlessManaged =
  (remedy: 'more bias' | 'less bias' | 'finer texels', advise: Adviser): Adviser =>
  (fault, light) => {
    const advice = advise(fault, light);
    const texels = `Texels of ${fault.map} are ${metres(fault.texelMetres)}`;
    const ofNode = {
      'more bias': "Raise the node's bias options",
      'less bias': "Lower the node's bias options",
      'finer texels': 'Give the node larger maps, or a shorter distance',
    }[remedy];
    if (OWN_NODES.includes(light.topology)) {
      const reason = `${texels}, which asks for a bias of about ${metres(fittingNormalBias(fault))} along the normal. ${ofNode}.`;
      return { problem: advice.problem, reason };
    }
    const ofCsm =
      remedy === 'finer texels'
        ? "Raise the CSM's `shadowMapSize` or `cascades`, or lower its `maxFar`"
        : `Give that one of \`csm.lights\` a \`shadow.normalBias\` of ${fittingNormalBias(fault)} and no \`shadow.bias\`, and scale the others by their texels`;
    return isCsmAddon(light) ? { problem: advice.problem, reason: `${texels}. ${ofCsm}.` } : advice;
  };

export const finer = (fault: Diagnosed, light: LightResult, wantedShare: number): Refit =>
  refit(light, fault, withinMap(fault.casterNeeds ?? WHOLE_MAP), wantedShare, 'finer texels give shadows their shape');

export function beyondOneMap(light: LightResult, { texelMetres }: Refit): string {
  const limit = `Even a ${largestMapOf(light)} map would have texels of ${metres(texelMetres)}`;
  if (light.type !== 'directional')
    return `${limit}. Move the light nearer${light.type === 'spot' ? ', or narrow its angle' : ''}.`;
  const remedy = isWebGl(light)
    ? 'Use cascades (the CSM addon), or keep a smaller map around the camera.'
    : 'Use cascades (CSMShadowNode) or the clipmap of shadowcheck/shadows; shadowcheck compare ranks them for this scene.';
  return isOneMap(light)
    ? `${limit}: one map cannot be both this wide and fine. ${remedy}`
    : `${limit}. Add a cascade, or shorten the distance that they cover.`;
}

/** A depth bias is a share of the range, so it must shrink as the range grows. */
export function withRange(light: LightResult, planes: { near?: number; far?: number }, why: string): Change[] {
  const { near, far } = { ...light.box, ...planes };
  const hasRange = light.type !== 'directional' && light.range > 0;
  const scale = light.type === 'directional' ? (light.box.far - light.box.near) / (far - near) : near / light.box.near;
  const bias: Record<string, number> = light.settings ? { 'shadow.bias': round(light.settings.bias * scale) } : {};
  return [
    ...onLight(light, { 'shadow.camera.near': near, [hasRange ? 'distance' : 'shadow.camera.far']: far }, why),
    ...onLight(light, bias, 'the same bias in metres'),
  ];
}

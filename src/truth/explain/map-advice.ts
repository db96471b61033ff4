import { kindsWith } from '../../model/config/plan.ts';
import type { Fault, LightResult } from '../../model/evidence/truth.ts';
import { biasesOf, biasValues, isCsmAddon } from './biases.ts';
import type { Advice, Values } from './cause.ts';
import { metres, round } from './changes.ts';
import { type Frame, fittedFrame, isOneMap, texelGrowthUnder } from './fit-map.ts';
import { frameValues, sized } from './refit.ts';

/** The nodes of `shadowcheck/shadows` take their sizes and biases as options, and ignore the light's. */
const OWN_NODES: string[] = [...kindsWith('cached'), 'cached-spot', 'cached-point'];
const OF_NODE = {
  'more bias': "Raise the node's bias options",
  'less bias': "Lower the node's bias options",
  'finer texels': 'Give the node larger maps, or a shorter distance',
};

/** Clears the slope under the filter's whole support at any angle, and keeps within what counts as attached. */
export const fittingNormalBias = ({ texelMetres, supportTexels }: Fault): number => round(texelMetres * supportTexels);

/** The author's normal bias, if that is enough. */
export const enoughNormalBias = (fault: Fault): Values => ({
  'shadow.normalBias': Math.max(fault.normalBiasMetres, fittingNormalBias(fault)),
});

export const perMap = (light: LightResult, { map }: Fault): string =>
  isOneMap(light) ? '' : ` This is for ${map}; each map needs a bias for its own texels.`;

/** Advice on a map's size or bias, where those are not the light's to set. */
export function managedAdvice(remedy: keyof typeof OF_NODE, fault: Fault, light: LightResult): Advice | false {
  const [texels, bias] = [`Texels of ${fault.map} are ${metres(fault.texelMetres)}`, fittingNormalBias(fault)];
  if (OWN_NODES.includes(light.topology))
    return { reason: `${texels}, which asks for a bias of about ${bias} m along the normal. ${OF_NODE[remedy]}.` };
  const ofCsm =
    remedy === 'finer texels'
      ? "Raise the CSM's `shadowMapSize` or `cascades`, or lower its `maxFar`"
      : `Give that one of \`csm.lights\` a \`shadow.normalBias\` of ${bias} and no \`shadow.bias\`, and scale the others by their texels`;
  return isCsmAddon(light) && { reason: `${texels}. ${ofCsm}.` };
}

/** A map with texels of at most this share of the picture's height: by a tighter frustum, and only then by its size. */
export const finerFrame = (fault: Fault, light: LightResult, mostShare: number): Frame =>
  sized(light, fittedFrame(light), fault, mostShare);

/** Large texels may have hidden acne, so finer ones come with the normal bias that clears it. */
export function finerValues(light: LightResult, frame: Frame): Values {
  const growth = texelGrowthUnder(light, frame);
  return growth < 1 ? { ...frameValues(light, frame), ...biasValues(light, [1, biasesOf(light)[1]], growth) } : {};
}

export const unlessLimited = (reason: string, light: Values, limit?: string): Advice =>
  limit ? { reason: `${reason} ${limit}` } : { reason, light };

/** A depth bias is a share of the range, so it must shrink as the range grows. */
export function withRange({ type, range, box, settings }: LightResult, near = box.near, far = box.far): Values {
  const scale = type === 'directional' ? (box.far - box.near) / (far - near) : near / box.near;
  return {
    'shadow.camera.near': near,
    ...(far !== box.far && { [type !== 'directional' && range > 0 ? 'distance' : 'shadow.camera.far']: far }),
    ...(settings && { 'shadow.bias': round(settings.bias * scale) }),
  };
}

import { FIRST_REVISION_WITH_CUBE_MAPS, FIRST_REVISION_WITH_NORMAL_BIAS } from '../../model/config/renderers.ts';
import type { LightResult } from '../../model/evidence/truth.ts';
import type { LiveLight } from '../../model/protocol/tune.ts';
import { isWebGl, type Values } from './cause.ts';
import { round } from './changes.ts';
import { sizeOf } from './fit-map.ts';

/** A light as it was rendered, with its node's options where a page has told them. */
export type TunedLight = LightResult & Partial<Pick<LiveLight, 'options'>>;

/** Biases along the normal and along the light, each as a share of the filter's reach. */
export type Biases = [normal: number, depth: number];

const OF_NODE = 'shadow.shadowNode.settings';

/** The `CSM` addon has a light for each cascade and places them itself, so no one light's property is the fix. */
export const isCsmAddon = (light: LightResult): boolean => isWebGl(light) && light.topology === 'csm';

const lacksNormalBias = ({ settings }: LightResult): boolean =>
  Number(settings?.revision) < FIRST_REVISION_WITH_NORMAL_BIAS;

/** How far the filter reads. A normal bias of as much clears any slope. */
function supportMetres(light: LightResult): number {
  const { texelMetres = 0, supportTexels = 0 } = light.reach ?? light.faults[0] ?? {};
  return supportTexels * (isCsmAddon(light) ? (light.box.right - light.box.left) / sizeOf(light) : texelMetres);
}

/** What one unit of `shadow.bias` comes to where the shadows in view fall. */
function metresPerBias({ type, box: { near, far }, reach, settings }: LightResult): number {
  const isLinearCube = type === 'point' && (settings?.revision ?? 0) < FIRST_REVISION_WITH_CUBE_MAPS;
  if (type === 'directional' || isLinearCube) return far - near;
  const [least, most] = reach?.shadows.depthMetres ?? [near, far];
  return (((least + most) / 2) ** 2 * (far - near)) / (far * near);
}

export function biasesOf(light: TunedLight): Biases {
  const { options = {}, settings } = light;
  const metres = [
    options[`${OF_NODE}.normalBias`] ?? settings?.normalBias ?? 0,
    options[`${OF_NODE}.slopeBias`] ?? -(settings?.bias ?? 0) * metresPerBias(light),
  ];
  return metres.map((each) => each / supportMetres(light) || 0) as Biases;
}

/** @param growth Of the texels, by other changes that go with these. */
export function biasValues(light: TunedLight, biases: Biases, growth = 1): Record<string, number> {
  if (!supportMetres(light)) return {};
  const [normalBias, depthMetres] = biases.map((share) => round(share * supportMetres(light) * growth));
  if (light.options?.[`${OF_NODE}.slopeBias`] !== undefined) {
    const settings = { normalBias, slopeBias: depthMetres, depthBias: round(depthMetres / 5) };
    return Object.fromEntries(Object.entries(settings).map(([name, to]) => [`${OF_NODE}.${name}`, to]));
  }
  const bias = 0 - round(depthMetres / metresPerBias(light));
  return { 'shadow.normalBias': normalBias, ...(light.topology !== 'clipmap' && { 'shadow.bias': bias }) };
}

/** Where three has no normal bias yet, the depth bias takes on as much. */
export function asSupported(light: LightResult, values: Values = {}): Values {
  const { 'shadow.normalBias': normalBias, ...others } = values;
  if (!lacksNormalBias(light) || normalBias === undefined) return values;
  const bias = Number(others['shadow.bias'] ?? light.settings?.bias);
  return { ...others, 'shadow.bias': round(bias - Number(normalBias) / metresPerBias(light)) };
}

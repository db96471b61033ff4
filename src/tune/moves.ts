// Each move gives the changes that take a light from the settings that it was rendered with to others worth a trial.
import { FIRST_REVISION_WITH_CUBE_MAPS, FIRST_REVISION_WITH_NORMAL_BIAS } from '../model/config/renderers.ts';
import type { LightResult, Needs } from '../model/evidence/truth.ts';
import type { LiveLight } from '../model/protocol/tune.ts';
import { type Change, SNAPPED } from '../model/result/change.ts';
import { boxProperties, onLight, round } from '../truth/explain/changes.ts';
import { type Box, boxFor, growthUnder, unionOf, withinMap } from '../truth/explain/fit-map.ts';
import { sizeOf } from './trial.ts';

/** A light as it was rendered, with what its page knows of it. */
export type TunedLight = LightResult & Pick<LiveLight, 'options'>;

const NODE = 'shadow.shadowNode';
/** Casters out of view are kept in the map while that makes it no more than this much wider. */
const OUT_OF_VIEW_FACTOR = 2;
const FOCUS_MARGIN = 1.15;

/** Cascades fit themselves, and a lamp's frustum is its cone. */
export const hasSides = ({ type, topology }: LightResult): boolean => type === 'directional' && topology === 'single';

export const lacksNormalBias = ({ settings }: LightResult): boolean =>
  Number(settings?.revision) < FIRST_REVISION_WITH_NORMAL_BIAS;

const isCsmAddon = ({ topology, settings }: LightResult): boolean =>
  topology === 'csm' && settings?.renderer === 'webgl';

function set(light: TunedLight, values: Record<string, number>, why: string): Change[] {
  return onLight(light, values, why).map((change) => ({
    ...change,
    from: light.options[change.property] ?? change.from,
    ...(isCsmAddon(light) && { cascades: true }),
  }));
}

/** How far the filter reads. A normal bias of as much clears any slope. */
function supportMetres(light: TunedLight): number {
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

/** Biases along the normal and along the light, each as a share of the filter's reach. */
export type Biases = [normal: number, depth: number];

export function biasesOf(light: TunedLight): Biases {
  const { options, settings } = light;
  const metres = [
    options[`${NODE}.settings.normalBias`] ?? settings?.normalBias ?? 0,
    options[`${NODE}.settings.slopeBias`] ?? -(settings?.bias ?? 0) * metresPerBias(light),
  ];
  return metres.map((each) => each / supportMetres(light) || 0) as Biases;
}

/** @param growth Of the texels, by other changes that go with these. */
export function biased(light: TunedLight, [normal, depth]: Biases, growth = 1): Change[] {
  if (!supportMetres(light)) return [];
  const [normalBias, depthMetres] = [normal, depth].map((share) => round(share * supportMetres(light) * growth));
  const why = 'surfaces clear their own shadow, and shadows stay on their casters';
  if (`${NODE}.settings.slopeBias` in light.options) {
    const settings = { normalBias, slopeBias: depthMetres, depthBias: round(depthMetres / 5) };
    return set(
      light,
      Object.fromEntries(Object.entries(settings).map(([name, to]) => [`${NODE}.settings.${name}`, to])),
      why,
    );
  }
  const biasOf = (metres: number) => ({ 'shadow.bias': 0 - round(metres / metresPerBias(light)) });
  if (lacksNormalBias(light)) return set(light, biasOf(normalBias + depthMetres), why);
  return set(light, { 'shadow.normalBias': normalBias, ...(light.topology !== 'clipmap' && biasOf(depthMetres)) }, why);
}

export interface Frame {
  box?: Box;
  size?: number;
  focus?: number;
}

/** Another frustum or size, with the same biases in texels unless they are large already, and a blur that is no wider in the world. */
export function reframed(light: TunedLight, { box, size = sizeOf(light), focus }: Frame, why: string): Change[] {
  const { angle = 1, focus: oldFocus = 1, radius = 1 } = light.settings ?? {};
  const widening = box ? growthUnder(light, box) : Math.tan(angle * (focus ?? oldFocus)) / Math.tan(angle * oldFocus);
  const growth = (widening * sizeOf(light)) / size;
  const kept = (share: number, at: number): number =>
    Math.min(share, Math.max([1, 0.5][at], share / Math.max(1, growth)));
  const values = {
    ...(box && boxProperties(box)),
    ...(focus && { 'shadow.focus': focus }),
    ...(size !== sizeOf(light) && { 'shadow.mapSize.width': size, 'shadow.mapSize.height': size }),
  };
  return [
    ...set(light, values, why),
    ...(radius > 1 && growth > 1
      ? set(light, { 'shadow.radius': Math.max(1, round(radius / growth)) }, 'the blur stays as wide in the world')
      : []),
    ...(growth === 1 ? [] : biased(light, biasesOf(light).map(kept) as Biases, growth)),
  ];
}

export const sharpened = (light: TunedLight): Change[] =>
  set(
    light,
    { 'shadow.radius': Math.max(1, round((light.settings?.radius ?? 1) / 2)) },
    'a narrower filter needs less bias',
  );

type Side = keyof Box;
const OPPOSITE: Record<Side, Side> = { left: 'right', right: 'left', bottom: 'top', top: 'bottom' };

export const boxOf = (at: (side: Side) => number): Box => ({
  left: at('left'),
  right: at('right'),
  bottom: at('bottom'),
  top: at('top'),
});

const middleOf = (box: Box, side: Side): number => (box[side] + box[OPPOSITE[side]]) / 2;

/** The box with each side further from its middle by a factor. */
export const scaledBox = (box: Box, factorOf: (side: Side) => number): Box =>
  boxOf((side) => Number((middleOf(box, side) + factorOf(side) * (box[side] - middleOf(box, side))).toPrecision(3)));

/** A share of the way from one box to a wider one. Where things move, what one side needs now its opposite will need later. */
export function boxBetween(from: Box, to: Box, share: number, isMirrored: boolean): Box {
  const growthOf = (side: Side): number => (to[side] - middleOf(from, side)) / (from[side] - middleOf(from, side));
  return scaledBox(from, (side) => Math.max(1, growthOf(side), isMirrored ? growthOf(OPPOSITE[side]) : 1) ** share);
}

const widthOf = ({ x, y }: Needs): number => Math.max(x[1] - x[0], y[1] - y[0]);

/** A sun's sides around the shadows in view, and around the casters that its map holds or that lie near. */
export function fittedBox(light: LightResult): Box | undefined {
  if (!hasSides(light) || !light.reach) return undefined;
  const { shadows, casters } = light.reach;
  const [all, held] = [unionOf([shadows, casters]), unionOf([shadows, withinMap(casters)])];
  return boxFor(light, widthOf(all) <= OUT_OF_VIEW_FACTOR * widthOf(held) ? all : held);
}

/** The share of a spot light's cone that holds its casters. */
export function fittedFocus({ type, topology, reach, settings }: LightResult): number | undefined {
  if (type !== 'spot' || topology !== 'single' || !reach || !settings?.angle) return undefined;
  const { x, y } = unionOf([reach.shadows, reach.casters]);
  const { angle, focus = 1 } = settings;
  const wanted = Math.atan(FOCUS_MARGIN * Math.max(...[...x, ...y].map(Math.abs)) * Math.tan(angle * focus)) / angle;
  return wanted < focus / FOCUS_MARGIN ? round(wanted) : undefined;
}

/** Cascades reach further towards the light and away from it, by what their faults need and half as much again. */
export function deeperCascades(light: TunedLight): Change[] {
  const clipped = light.faults.filter(({ cause }) => cause === 'missing/near' || cause === 'missing/far');
  if (light.topology !== 'csm' || clipped.length === 0) return [];
  const [[least, most], { near, far }] = [unionOf(clipped.map(({ needs }) => needs)).depthMetres, light.box];
  const more = Math.ceil(1.5 * Math.max(0, near - least));
  const margin = light.options[`${NODE}.lightMargin`];
  const end = Math.ceil(most > far ? 1.5 * most : far);
  return margin === undefined
    ? set(
        light,
        { 'shadow.camera.near': near - more, 'shadow.camera.far': end },
        `the cascades hold every caster, as with ${more} m more of \`lightMargin\``,
      )
    : set(
        light,
        { [`${NODE}.lightMargin`]: margin + more, 'shadow.camera.far': end + more },
        'the cascades hold every caster',
      );
}

export const moreCascades = (light: TunedLight): Change[] =>
  light.options[`${NODE}.cascades`] < 4 ? set(light, { [`${NODE}.cascades`]: 4 }, 'each cascade covers less') : [];

export const snapped = (light: LightResult): Change[] =>
  hasSides(light)
    ? onLight(
        light,
        { 'shadow.updateMatrices': SNAPPED },
        'the map moves by whole texels, so its shadows do not shimmer',
      )
    : [];

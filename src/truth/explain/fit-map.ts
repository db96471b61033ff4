import { extent } from 'simple-statistics';
import type { LightResult, Needs } from '../../model/evidence/truth.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import { round, roundOutwards } from './changes.ts';

/** Six faces of the larger size would take 400 MB. */
const MAX_CUBE_SIZE = 2048;
export const MAX_MAP_SIZE = 4096;
const MARGIN = 0.08;
/** Casters out of view are kept in the map while that makes it no more than this much wider. */
const OUT_OF_VIEW_FACTOR = 2;
/** A frustum that would keep more of its width is left as it is. */
const MOST_FITTED = 0.9;
const GROWTH_STEP = 0.25;
const FOCUS_MARGIN = 1.15;
/** Where things may move, a frustum is fitted no more tightly than gives texels of this share of the picture's height. */
const FINE_ENOUGH = TRUTH.fineTexel / 3;

export type Box = Pick<LightResult['box'], 'left' | 'right' | 'bottom' | 'top'>;

/** What is to differ from a light's own map. */
export interface Frame {
  box?: Box;
  size?: number;
  focus?: number;
}

export const isOneMap = ({ topology }: LightResult): boolean => topology === 'single' || topology === 'tile';

/** Cascades fit themselves, and a lamp's frustum is its cone. */
export const hasSides = (light: LightResult): boolean => light.type === 'directional' && isOneMap(light);

/** Whether neither it nor any caster can go where no sample has seen it. */
export const isStill = ({ hasMoved, hasMovers, mayMove }: LightResult): boolean => !hasMoved && !hasMovers && !mayMove;

export const sizeOf = ({ settings }: LightResult): number => Math.max(...(settings?.mapSize ?? [0]));

export const largestMapOf = ({ type }: LightResult): number => (type === 'point' ? MAX_CUBE_SIZE : MAX_MAP_SIZE);

export function unionOf(all: Needs[]): Needs {
  const union = (axis: keyof Needs): [number, number] => extent(all.flatMap((needs) => needs[axis]));
  return { x: union('x'), y: union('y'), depthMetres: union('depthMetres') };
}

export const WHOLE_MAP: Needs = { x: [-1, 1], y: [-1, 1], depthMetres: [0, 0] };

/** The part of what is needed that the map covers now. */
const withinMap = ({ x, y, depthMetres }: Needs): Needs => ({
  x: [Math.max(-1, x[0]), Math.min(1, x[1])],
  y: [Math.max(-1, y[0]), Math.min(1, y[1])],
  depthMetres,
});

/** A sun's sides that hold what is needed, with a margin wherever they move. */
export function boxFor({ box }: LightResult, needs: Needs): Box {
  const edges = (low: number, high: number, [least, most]: [number, number]): number[] =>
    [least, most].map((clip, end) => {
      if (Math.abs(clip) === 1) return clip < 0 ? low : high;
      const width = ((most - least) * (high - low)) / 2;
      const edge = (low + high) / 2 + (clip * (high - low)) / 2 + (end ? MARGIN : -MARGIN) * width;
      const step = 10 ** (Math.floor(Math.log10(width)) - 1) / 2;
      return Number(((end ? Math.ceil : Math.floor)(edge / step) * step).toPrecision(8));
    });
  const [[left, right], [bottom, top]] = [edges(box.left, box.right, needs.x), edges(box.bottom, box.top, needs.y)];
  return { left, right, bottom, top };
}

/** By what factor a sun's texels grow under other sides. */
const growthUnder = ({ box: old }: LightResult, box: Box): number =>
  Math.max(box.right - box.left, box.top - box.bottom) / Math.max(old.right - old.left, old.top - old.bottom);

export function texelGrowthUnder(light: LightResult, { box, focus, size = sizeOf(light) }: Frame): number {
  const { angle = 1, focus: oldFocus = 1 } = light.settings ?? {};
  const widening = box ? growthUnder(light, box) : Math.tan(angle * (focus ?? oldFocus)) / Math.tan(angle * oldFocus);
  return widening * (sizeOf(light) / size || 1);
}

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
const scaledBox = (box: Box, factorOf: (side: Side) => number): Box =>
  boxOf((side) => Number((middleOf(box, side) + factorOf(side) * (box[side] - middleOf(box, side))).toPrecision(3)));

/**
 * A share of the way from one box to a wider one, in round steps, so that slightly other samples give the same box.
 * Where things move, what one side needs now its opposite will need later.
 */
export function boxBetween(from: Box, to: Box, share: number, isMirrored: boolean): Box {
  const growthOf = (side: Side): number => (to[side] - middleOf(from, side)) / (from[side] - middleOf(from, side));
  return scaledBox(from, (side) => {
    const whole = Math.max(1, growthOf(side), isMirrored ? growthOf(OPPOSITE[side]) : 1);
    const stepped = GROWTH_STEP * Math.round(whole ** share / GROWTH_STEP);
    return share < 1 ? Math.min(whole, Math.max(1 + GROWTH_STEP, stepped)) : whole;
  });
}

const widthOf = ({ x, y }: Needs): number => Math.max(x[1] - x[0], y[1] - y[0]);

/** A sun's sides around the shadows in view, and around the casters that its map holds or that lie near. */
function fittedBox(light: LightResult): Box | undefined {
  if (!hasSides(light) || !light.reach) return undefined;
  const { shadows, casters } = light.reach;
  const [all, held] = [unionOf([shadows, casters]), unionOf([shadows, withinMap(casters)])];
  return boxFor(light, widthOf(all) <= OUT_OF_VIEW_FACTOR * widthOf(held) ? all : held);
}

/** The share of a spot light's cone that holds its casters, unless that would shrink what it projects. */
function fittedFocus({ type, topology, reach, settings }: LightResult): number | undefined {
  if (type !== 'spot' || topology !== 'single' || !reach || !settings?.angle || settings.projects !== false)
    return undefined;
  const { x, y } = unionOf([reach.shadows, reach.casters]);
  const { angle, focus = 1 } = settings;
  const wanted = Math.atan(FOCUS_MARGIN * Math.max(...[...x, ...y].map(Math.abs)) * Math.tan(angle * focus)) / angle;
  return wanted < focus / FOCUS_MARGIN ? round(wanted) : undefined;
}

/** A frustum that spends its texels on the casters, with room for what may move. Empty where that would gain little. */
export function fittedFrame(light: LightResult): Frame {
  const tight = fittedBox(light);
  if (!tight) return { focus: isStill(light) ? fittedFocus(light) : undefined };
  const least = isStill(light) ? 0 : FINE_ENOUGH / (light.reach?.texelShare ?? 0);
  const growth = growthUnder(light, tight);
  if (Math.max(least, growth) > MOST_FITTED) return {};
  return { box: growth >= least ? tight : scaledBox(tight, () => least / growth) };
}

/** How much further cascades must reach towards the light, by half as much again as is needed, and where they must end. */
export const cascadeDepthFor = ({ box: { near, far } }: LightResult, { depthMetres: [least, most] }: Needs) => ({
  moreMetres: roundOutwards(1.5 * Math.max(0, near - least)),
  farMetres: most > far ? roundOutwards(1.5 * most) : far,
});

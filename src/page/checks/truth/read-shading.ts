import type { Triple } from '../../../model/config/plan.ts';
import type { TruthSample } from '../../../model/evidence/truth-sample.ts';
import type { Surface } from '../../../model/geometry/surface.ts';
import { floatStepAt, length, minus, transformed } from '../../../model/geometry/vector.ts';
import { threshold } from '../../../model/thresholds.ts';
import { CHANNEL_CODES, codeOf, linearOf } from '../../renderer/packed-colour.ts';
import type { OwnedCommand } from '../../renderer/passes.ts';
import type { Shading } from '../../renderer/probe.ts';
import type { AnyMaterial } from '../../three/caster-state.ts';
import type { ShadowLight } from '../../three/internals.ts';

const LEAST_SHIFT_PIXELS = 2 * threshold('truth.rayLift');
const MAX_SHIFT_SHARE = threshold('truth.maxLookupShift');

export const darkestTermOf = ({ shadow }: ShadowLight): number => 1 - Math.min(1, shadow.intensity ?? 1);

/** A curve takes longer than all else here, and nearly every pixel is wholly lit or wholly dark. So each code has its level. */
interface Curve {
  levelOf(linear: number): number;
  levels: Uint8ClampedArray;
}

function levelsOf(colours: Uint32Array, levels: Uint8ClampedArray): Uint8Array {
  const shown = new Uint8Array(colours.length * 3);
  for (let pixel = 0, at = 0; pixel < colours.length; pixel++, at += 3) {
    const colour = colours[pixel];
    shown[at] = levels[codeOf(colour, 0)];
    shown[at + 1] = levels[codeOf(colour, 1)];
    shown[at + 2] = levels[codeOf(colour, 2)];
  }
  return shown;
}

/** Shading is linear in a shadow term, so the colours at two values of it give those at both its ends. */
function endsOf(
  surface: Surface,
  light: number,
  darkest: number,
  [rendered, flipped]: Uint32Array[],
  shaded: Uint8Array,
  { levels, levelOf }: Curve,
): TruthSample['colours']['lights'][number] {
  const [lit, dark] = [new Uint8ClampedArray(shaded), new Uint8ClampedArray(shaded)];
  for (let pixel = 0; darkest < 1 && pixel < rendered.length; pixel++) {
    const term = surface.visibilityAt(pixel, light);
    if (term === 1 || term === darkest) {
      const end = term === 1 ? dark : lit;
      for (let channel = 0; channel < 3; channel++) end[pixel * 3 + channel] = levels[codeOf(flipped[pixel], channel)];
    } else if (!Number.isNaN(term)) {
      const other = term > (1 + darkest) / 2 ? darkest : 1;
      for (let channel = 0, at = pixel * 3; channel < 3; channel++, at++) {
        const flip = codeOf(flipped[pixel], channel);
        const linear = linearOf(codeOf(rendered[pixel], channel));
        const slope = (linear - linearOf(flip)) / (term - other);
        lit[at] = other === 1 ? levels[flip] : levelOf(linear + slope * (1 - term));
        if (term > darkest) dark[at] = other === darkest ? levels[flip] : levelOf(linear + slope * (darkest - term));
      }
    }
  }
  return { lit: new Uint8Array(lit.buffer), dark: new Uint8Array(dark.buffer) };
}

/** `darkests` has each light's darkest term. */
export function shownColours(
  { colours: [rendered, ...flipped] }: Shading,
  surface: Surface,
  darkests: number[],
  levelOf: (linear: number) => number,
): TruthSample['colours'] {
  const levels = Uint8ClampedArray.from({ length: CHANNEL_CODES }, (_, code) => levelOf(linearOf(code)));
  const shaded = levelsOf(rendered, levels);
  const lights = darkests.map((darkest, light) =>
    endsOf(surface, light, darkest, [rendered, flipped[light]], shaded, { levels, levelOf }),
  );
  return { shaded, lights };
}

/**
 * Where each pixel looks its shadows up, counted from the point that it shows. An artist may move that on purpose, and
 * a software rasteriser moves it on huge triangles. The draws that are `astray` look in the wrong space, or far away
 * without being `curved`.
 */
export function lookupShifts(
  lookups: Float32Array,
  surface: Surface,
  draws: OwnedCommand[],
  curved: Set<OwnedCommand>,
): { shifts?: Float32Array; astray: boolean[] } {
  let shifts: Float32Array | undefined;
  const point: Triple = [0.5, 0.5, 0.5];
  const sums = draws.map(({ owner: { object, material } }) => ({
    toLocal: (material as AnyMaterial).receivedShadowPositionNode && object.matrixWorld.clone().invert().elements,
    isUnrelated: Boolean((material as AnyMaterial).vertexNode),
    fromWorld: 0,
    fromLocal: 0,
    depth: 0,
  }));
  for (let pixel = 0; pixel < surface.pixels; pixel++) {
    if (surface.drawAt(pixel) < 0) continue;
    const sum = sums[surface.drawAt(pixel)];
    if (sum.isUnrelated || Number.isNaN(lookups[pixel * 4 + 1])) continue;
    surface.positionAt(pixel, point);
    const x = lookups[pixel * 4 + 1] - point[0];
    const y = lookups[pixel * 4 + 2] - point[1];
    const z = lookups[pixel * 4 + 3] - point[2];
    const leastMetres = LEAST_SHIFT_PIXELS * surface.pixelWidthAt(pixel);
    if (x * x + y * y + z * z < leastMetres * leastMetres || floatStepAt(point) > leastMetres) continue;
    const lookup: Triple = [lookups[pixel * 4 + 1], lookups[pixel * 4 + 2], lookups[pixel * 4 + 3]];
    const shift: Triple = [x, y, z];
    shifts ??= new Float32Array(surface.pixels * 3);
    shifts.set(shift, pixel * 3);
    sum.fromWorld += length(shift);
    sum.fromLocal += sum.toLocal ? length(minus(lookup, transformed(sum.toLocal, point))) : Number.POSITIVE_INFINITY;
    sum.depth += Math.abs(surface.depthAt(pixel));
  }
  const astray = sums.map(
    ({ fromWorld, fromLocal, depth }, draw) =>
      !curved.has(draws[draw]) && (2 * fromLocal < fromWorld || fromWorld > MAX_SHIFT_SHARE * depth),
  );
  if (!shifts || sums.every(({ fromWorld }, draw) => fromWorld === 0 || astray[draw])) return { astray };
  for (let pixel = 0; pixel < surface.pixels; pixel++)
    if (astray[surface.drawAt(pixel)]) shifts.fill(0, pixel * 3, pixel * 3 + 3);
  return { shifts, astray };
}

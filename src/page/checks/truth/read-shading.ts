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

const LEAST_SHIFT_PIXELS = threshold('truth.leastLookupShift');
const MAX_SHIFT_SHARE = threshold('truth.maxLookupShift');

export const darkestTermOf = ({ shadow }: ShadowLight): number => 1 - Math.min(1, shadow.intensity ?? 1);

/** Shading is linear in a shadow term, so the colours at two values of it give those at both its ends. */
export function shownColours(
  { colours: [rendered, ...flipped] }: Shading,
  surface: Surface,
  lights: ShadowLight[],
  levelOf: (linear: number) => number,
): TruthSample['colours'] {
  // A curve takes longer than all else here, and nearly every pixel is wholly lit or wholly dark.
  const levels = Uint8ClampedArray.from({ length: CHANNEL_CODES }, (_, code) => levelOf(linearOf(code)));
  const shaded = new Uint8ClampedArray(rendered.length * 3);
  for (let pixel = 0; pixel < rendered.length; pixel++)
    for (let channel = 0; channel < 3; channel++)
      shaded[pixel * 3 + channel] = levels[codeOf(rendered[pixel], channel)];
  const ends = lights.map((light, index) => {
    const darkest = darkestTermOf(light);
    const [lit, dark] = [shaded.slice(), shaded.slice()];
    for (let pixel = 0; pixel < surface.pixels; pixel++) {
      const term = surface.visibilityAt(pixel, index);
      if (Number.isNaN(term) || darkest === 1) continue;
      const other = term > (1 + darkest) / 2 ? darkest : 1;
      for (let channel = 0, at = pixel * 3; channel < 3; channel++, at++) {
        const flip = codeOf(flipped[index][pixel], channel);
        const linear = linearOf(codeOf(rendered[pixel], channel));
        const slope = (linear - linearOf(flip)) / (term - other);
        if (term < 1) lit[at] = other === 1 ? levels[flip] : levelOf(linear + slope * (1 - term));
        if (term > darkest) dark[at] = other === darkest ? levels[flip] : levelOf(linear + slope * (darkest - term));
      }
    }
    return { lit: new Uint8Array(lit.buffer), dark: new Uint8Array(dark.buffer) };
  });
  return { shaded: new Uint8Array(shaded.buffer), lights: ends };
}

/**
 * Where each pixel looks its shadows up, counted from the point that it shows. An artist may move that on purpose, and
 * a software rasteriser moves it on huge triangles. The draws that are `astray` look in the wrong space, or far away.
 */
export function lookupShifts(
  lookups: Float32Array,
  surface: Surface,
  draws: OwnedCommand[],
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
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) squared += (lookups[pixel * 4 + 1 + axis] - point[axis]) ** 2;
    const leastMetres = LEAST_SHIFT_PIXELS * surface.pixelWidthAt(pixel);
    if (squared < leastMetres * leastMetres || floatStepAt(point) > leastMetres) continue;
    const lookup: Triple = [lookups[pixel * 4 + 1], lookups[pixel * 4 + 2], lookups[pixel * 4 + 3]];
    const shift = minus(lookup, point);
    shifts ??= new Float32Array(surface.pixels * 3);
    shifts.set(shift, pixel * 3);
    sum.fromWorld += length(shift);
    sum.fromLocal += sum.toLocal ? length(minus(lookup, transformed(sum.toLocal, point))) : Number.POSITIVE_INFINITY;
    sum.depth += Math.abs(surface.depthAt(pixel));
  }
  const astray = sums.map(
    ({ fromWorld, fromLocal, depth }) => 2 * fromLocal < fromWorld || fromWorld > MAX_SHIFT_SHARE * depth,
  );
  if (!shifts || sums.every(({ fromWorld }, draw) => fromWorld === 0 || astray[draw])) return { astray };
  for (let pixel = 0; pixel < surface.pixels; pixel++)
    if (astray[surface.drawAt(pixel)]) shifts.fill(0, pixel * 3, pixel * 3 + 3);
  return { shifts, astray };
}

import type { Triple } from '../../../model/config/plan.ts';
import type { TruthSample } from '../../../model/evidence/truth-sample.ts';
import type { Surface } from '../../../model/geometry/surface.ts';
import { floatStepAt, length, minus, transformed } from '../../../model/geometry/vector.ts';
import { threshold } from '../../../model/thresholds.ts';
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
  const shaded = new Uint8ClampedArray(rendered.length);
  for (let at = 0; at < rendered.length; at++) shaded[at] = levelOf(rendered[at]);
  const ends = lights.map((light, index) => {
    const darkest = darkestTermOf(light);
    const [lit, dark] = [shaded.slice(), shaded.slice()];
    for (let pixel = 0; pixel < surface.pixels; pixel++) {
      const term = surface.visibilityAt(pixel, index);
      if (Number.isNaN(term) || darkest === 1) continue;
      const other = term > (1 + darkest) / 2 ? darkest : 1;
      for (let at = pixel * 3; at < pixel * 3 + 3; at++) {
        const slope = (rendered[at] - flipped[index][at]) / (term - other);
        if (term < 1) lit[at] = levelOf(rendered[at] + slope * (1 - term));
        if (term > darkest) dark[at] = levelOf(rendered[at] + slope * (darkest - term));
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
  const shifts = new Float32Array(lookups.length);
  const sums = draws.map(({ owner: { object, material } }) => ({
    toLocal: (material as AnyMaterial).receivedShadowPositionNode && object.matrixWorld.clone().invert().elements,
    isUnrelated: Boolean((material as AnyMaterial).vertexNode),
    fromWorld: 0,
    fromLocal: 0,
    depth: 0,
  }));
  for (let pixel = 0; pixel < surface.pixels; pixel++) {
    const sum = sums[surface.drawAt(pixel)];
    if (!sum || sum.isUnrelated || Number.isNaN(lookups[pixel * 3])) continue;
    const lookup: Triple = [lookups[pixel * 3], lookups[pixel * 3 + 1], lookups[pixel * 3 + 2]];
    const point = surface.positionAt(pixel);
    const shift = minus(lookup, point);
    const leastMetres = LEAST_SHIFT_PIXELS * surface.pixelWidthAt(pixel);
    if (length(shift) < leastMetres || floatStepAt(point) > leastMetres) continue;
    shifts.set(shift, pixel * 3);
    sum.fromWorld += length(shift);
    sum.fromLocal += sum.toLocal ? length(minus(lookup, transformed(sum.toLocal, point))) : Number.POSITIVE_INFINITY;
    sum.depth += Math.abs(surface.depthAt(pixel));
  }
  const astray = sums.map(
    ({ fromWorld, fromLocal, depth }) => 2 * fromLocal < fromWorld || fromWorld > MAX_SHIFT_SHARE * depth,
  );
  if (sums.every(({ fromWorld }, draw) => fromWorld === 0 || astray[draw])) return { astray };
  for (let pixel = 0; pixel < surface.pixels; pixel++)
    if (astray[surface.drawAt(pixel)]) shifts.fill(0, pixel * 3, pixel * 3 + 3);
  return { shifts, astray };
}

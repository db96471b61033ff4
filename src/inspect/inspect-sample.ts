import type { Triple } from '../model/config/plan.ts';
import {
  FIRST,
  INSPECTION_VERSION,
  type Inspection,
  inspectionOf,
  NONE,
  SCREEN_PIXELS,
  SHADES,
  stepOf,
} from '../model/evidence/inspection.ts';
import { FAULT_KINDS, kindOf } from '../model/evidence/truth.ts';
import type { TruthSample } from '../model/evidence/truth-sample.ts';
import { isInAMap, mapIndexAt, texelWidthAt } from '../model/geometry/light-facts.ts';
import { Surface } from '../model/geometry/surface.ts';
import type { ExaminedSample } from '../truth/examine-sample.ts';
import { planOf } from './plan.ts';

/** A frame with no finding gets fewer, so that a passing run hardly pays for them. */
const MOST_CELLS = { flawed: 640 * 360, sound: 320 * 180 };

interface InspectionDetail {
  /** The plan holds the casters' bounds. */
  withPlan: boolean;
  hasFindings: boolean;
}

/** What the report shows of a frame to say why: for each light, the map, texel and blocker of each pixel. */
export function inspectSample(
  sample: TruthSample,
  examined: ExaminedSample,
  { withPlan, hasFindings }: InspectionDetail,
): Inspection {
  const surface = new Surface(sample.surface);
  const side = Math.ceil(Math.sqrt(surface.pixels / MOST_CELLS[hasFindings ? 'flawed' : 'sound']));
  const [width, height] = [surface.width, surface.height].map((size) => Math.ceil(size / side));
  const inspection = inspectionOf({
    version: INSPECTION_VERSION,
    width,
    height,
    objects: [],
    faultKinds: [...FAULT_KINDS],
    lights: sample.lights.map(({ name, maps }) => ({ name, maps: maps.map((map) => map.name) })),
    plan: withPlan ? planOf(sample, surface) : undefined,
  });
  const numbers: number[] = [];
  const numberOf = (object: number): number =>
    (numbers[object] ??= FIRST - 1 + inspection.objects.push(sample.objects[object].name));
  const alone = sample.lights.map(({ maps }) => maps.map((map) => ({ maps: [map] })));
  const point: Triple = [0.5, 0.5, 0.5];

  for (let cell = 0; cell < width * height; cell++) {
    const pixel = (Math.floor(cell / width) * surface.width + (cell % width)) * side;
    if (surface.drawAt(pixel) < 0) continue;
    inspection.receiver[cell] = numberOf(sample.receivers[surface.drawAt(pixel)].object);
    surface.positionAt(pixel, point);
    for (let index = 0; index < sample.lights.length; index++) {
      const light = sample.lights[index];
      const planes = inspection.planes[index];
      const blocker = examined.lights[index].blockerAt(pixel);
      if (blocker !== undefined) planes.blocker[cell] = blocker === null ? NONE : numberOf(blocker);
      const visibility = index < sample.colours.lights.length ? surface.visibilityAt(pixel, index) : Number.NaN;
      if (Number.isNaN(visibility)) continue;
      planes.shade[cell] = 1 + Math.round(visibility * (SHADES.length - 1));
      const map = mapIndexAt(light, point, surface.depthAt(pixel));
      const isServed = map >= 0 && isInAMap(alone[index][map], point);
      planes.map[cell] = isServed ? FIRST + map : NONE;
      if (!isServed) continue;
      const texelMetres = texelWidthAt(light.maps[map], point);
      planes.texelMetres[cell] = stepOf(texelMetres);
      planes.texelPixels[cell] = stepOf((SCREEN_PIXELS * texelMetres) / surface.pictureHeightAt(pixel));
    }
  }
  const cellOf = (pixel: number): number =>
    Math.floor(pixel / surface.width / side) * width + Math.floor((pixel % surface.width) / side);
  for (const [index, { errors }] of examined.lights.entries())
    for (const { cause, pixels } of errors) {
      const kind = 1 + FAULT_KINDS.indexOf(kindOf(cause));
      for (const pixel of pixels) inspection.planes[index].fault[cellOf(pixel)] = kind;
    }
  return inspection;
}

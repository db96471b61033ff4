import type { Triple } from '../../../model/config/plan.ts';
import type { Image } from '../../../model/evidence/image.ts';
import type { Comparison } from '../../../model/evidence/presentation.ts';
import type { AffectedRegion } from '../../../model/evidence/presentation-records.ts';
import { regionHolds } from '../../../model/geometry/affected-region.ts';
import { changedPixels, judgedPixels } from '../../../model/geometry/held-frame.ts';
import { paint, shadedBackdrop } from '../../../model/geometry/surface-picture.ts';
import { transformed } from '../../../model/geometry/vector.ts';
import { nameOf } from '../../three/scene-graph.ts';
import type { HeldPair } from './readings.ts';

const INSIDE: Triple = [40, 200, 110];
const ESCAPED: Triple = [255, 0, 0];

type Counts = Omit<Comparison, 'view' | 'frame'>;

export function compareReceivers(
  { before, after, draws, heldToOwn }: HeldPair,
  regions: AffectedRegion[],
): { counts: Counts; image: Image } {
  const { surface } = after;
  const image = shadedBackdrop(surface, 0);
  const counts: Counts = { shown: 0, rejected: 0, judged: 0, changed: 0, escaped: 0 };
  const isRejected = new Uint8Array(surface.pixels);
  for (let pixel = 0; pixel < surface.pixels; pixel++) {
    if (surface.drawAt(pixel) < 0) continue;
    counts.shown++;
    const point = surface.positionAt(pixel);
    const marginPoint = transformed(heldToOwn, point);
    if (!regions.some((region) => regionHolds(region, point, marginPoint))) continue;
    counts.rejected++;
    isRejected[pixel] = 1;
    const grey = image.data[pixel * 4];
    paint(image, pixel, [0.6 * grey, 0.8 * grey, grey + 40]);
  }

  for (const [index, { name }] of after.lights.entries()) {
    const judged = judgedPixels(after, index);
    counts.judged += judged.length;
    for (const pixel of changedPixels(before, after, index, judged)) {
      counts.changed++;
      paint(image, pixel, isRejected[pixel] ? INSIDE : ESCAPED);
      if (isRejected[pixel]) continue;
      counts.escaped++;
      counts.light ??= name;
      counts.receiver ??= nameOf(draws[surface.drawAt(pixel)].owner.object);
    }
  }
  return { counts, image };
}

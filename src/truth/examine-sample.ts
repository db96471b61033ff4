import type { Image } from '../model/evidence/image.ts';
import type { TruthSample } from '../model/evidence/truth-sample.ts';
import { Surface } from '../model/geometry/surface.ts';
import { Comparison } from './diagnosis/comparison.ts';
import { type Examination, examineLight } from './diagnosis/examine-light.ts';
import { GroundTruth, type Traced } from './ground-truth.ts';
import { expectedPicture, overlayOn, pictureOf } from './pictures.ts';
import type { Tracer } from './rays/tracer.ts';

export interface ExaminedSample {
  picture: Image;
  /** The same view as it should look. It and the overlays are absent where there is nothing to show. */
  expected?: Image;
  lights: { result: Examination['result']; overlay?: Image }[];
}

/**
 * A sample in, faults and pictures out.
 * @param traced By light: what rays have met in this view before. It is added to.
 * @param distanceMetres How far shadows are declared to reach, where the light does not say.
 */
export async function examineSample(
  sample: TruthSample,
  tracer: Tracer,
  traced: Traced[] = [],
  distanceMetres?: number,
): Promise<ExaminedSample> {
  const surface = new Surface(sample.surface);
  const picture = pictureOf(sample);
  const examined: (Examination & { comparison: Comparison })[] = [];
  for (const [index, light] of sample.lights.entries()) {
    const comparison = new Comparison(
      sample,
      index,
      new GroundTruth(surface, tracer, light, traced[index] ?? new Map()),
    );
    await comparison.establish(distanceMetres);
    examined.push({ comparison, ...(await examineLight(comparison)) });
  }
  const faulty = examined.filter(({ errors }) => errors.length > 0);
  return {
    picture,
    expected: faulty.length > 0 ? expectedPicture(picture, faulty) : undefined,
    lights: examined.map(({ result, comparison, errors }) => ({
      result,
      overlay: errors.length > 0 || result.unchecked > 0 ? overlayOn(picture, comparison, errors) : undefined,
    })),
  };
}

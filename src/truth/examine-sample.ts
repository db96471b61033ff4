import type { Image } from '../model/evidence/image.ts';
import type { TruthSample } from '../model/evidence/truth-sample.ts';
import { Surface } from '../model/geometry/surface.ts';
import { type ExplainedLight, explain, type LabelledError } from './explain/faults.ts';
import { CAUSES } from './explain/registry.ts';
import { withCatchersAsSeen } from './measure/catchers.ts';
import { EITHER, LIT } from './measure/comparison.ts';
import { type Measure, measureLight } from './measure/measure-light.ts';
import { compare } from './measure/reference.ts';
import { expectedPicture, overlayOn, pictureOf } from './pictures.ts';
import { castersOf } from './rays/casters.ts';
import { GroundTruth, type Traced } from './rays/ground-truth.ts';
import { Tracer } from './rays/tracer.ts';

export interface ExaminedSample<Picture = Image> {
  picture: Picture;
  /** The same view as it should look. It and the overlays are absent where there is nothing to show. */
  expected?: Picture;
  lights: ({ result: ExplainedLight; overlay?: Picture } & (Picture extends Image ? LightPixels : unknown))[];
}

/** What `inspect` shows of a light. */
interface LightPixels {
  errors: LabelledError[];
  /** The object between a pixel and the light, or null for none. Nothing where the pixel is not judged. */
  blockerAt(pixel: number): number | null | undefined;
}

export interface ExamineOptions {
  /** By light: what rays have met in this view before. It is added to. */
  traced?: Traced[];
  /** How far shadows are declared to reach, where the light does not say. */
  distanceMetres?: number;
}

/** One measure for each light. */
export async function measureSample(
  given: TruthSample,
  tracer: Tracer,
  { traced = [], distanceMetres }: ExamineOptions = {},
): Promise<Measure[]> {
  const sample = withCatchersAsSeen(given);
  const surface = new Surface(sample.surface);
  const nonCasters = new Tracer(castersOf(sample.nonCasters), tracer.services);
  // While one light waits for the page or for another thread, the next is worked on.
  return Promise.all(
    sample.lights.map(async (light, index) => {
      const rays = new GroundTruth(surface, tracer, light, traced[index] ?? new Map());
      return measureLight(await compare(sample, index, rays, distanceMetres), nonCasters);
    }),
  );
}

/** Turns the measure of each light into faults and pictures. It asks nothing more about cut-outs. */
export function explainSample(sample: TruthSample, measures: Measure[]): ExaminedSample {
  const picture = pictureOf(sample);
  const isFlawed = ({ blocks, unflagged }: Measure): boolean => blocks.size + unflagged.length > 0;
  return {
    picture,
    expected: measures.some(isFlawed) ? expectedPicture(picture, measures.filter(isFlawed)) : undefined,
    lights: measures.map((measure) => {
      const { result, errors } = explain(measure, CAUSES);
      const hasMarks = isFlawed(measure) || result.unchecked > 0;
      const { truth, rays, nonCasters } = measure.comparison;
      const blockerAt = (pixel: number): number | null | undefined =>
        truth[pixel] > EITHER
          ? undefined
          : truth[pixel] === LIT
            ? null
            : (nonCasters.get(pixel) ?? rays.casterAt(pixel)?.object);
      return { result, errors, blockerAt, overlay: hasMarks ? overlayOn(picture, measure, errors) : undefined };
    }),
  };
}

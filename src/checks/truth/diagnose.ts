import { type Fault, kindOf, type LightResult, type NamedObject, type TruthPart } from '../../model/evidence/truth.ts';
import type { Diagnosis } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import { unionOf } from '../../truth/explain/fit-map.ts';
import { advise } from '../../truth/explain/registry.ts';
import { groupBy } from '../../truth/measure/comparison.ts';
import { MOST_VISIBLE_ERROR } from './metrics.ts';

export type Sample = TruthPart['samples'][number];

/** Some of the faults of one light in one frame, largest first. */
export interface Occurrence {
  sample: Sample;
  light: LightResult;
  faults: Fault[];
}

/** A light that reaches few pixels, or a buffer as small as that of pixel art, would turn a speck into a large share. */
const [LEAST_PICTURE_SHARE, LEAST_PIXELS] = [0.5, 3600];

export const ratioOf = (
  faults: Fault[],
  { checked }: Pick<LightResult, 'checked'>,
  { pixels }: Pick<Sample, 'pixels'>,
): number =>
  faults.reduce((sum, fault) => sum + fault.pixels, 0) / Math.max(checked, LEAST_PICTURE_SHARE * pixels, LEAST_PIXELS);

const distinctObjects = (objects: NamedObject[]): NamedObject[] => [
  ...new Map(objects.map((object) => [JSON.stringify([object.name, object.path]), object])).values(),
];

const sizeOf = ({ faults, light, sample }: Occurrence): number => ratioOf(faults, light, sample);

/** One finding for all occurrences of a cause under a light: it shows the worst, and its hint covers them all. */
function diagnose(occurrences: Occurrence[], samples: Sample[]): Diagnosis {
  const [worst] = occurrences.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const { sample, light, faults } = worst;
  const [largest] = faults;
  const { cause, caster, receiver } = largest;
  const kind = kindOf(cause);
  const all = [...faults, ...occurrences.flatMap((each) => each.faults)];
  const reaches = samples.flatMap(({ lights }) =>
    lights.flatMap(({ name, reach }) => (name === light.name && reach ? reach.casters : [])),
  );
  const objects = distinctObjects(all.map((fault) => fault.caster ?? fault.receiver));
  const { problem, hint, fix } = advise(
    {
      ...largest,
      needs: unionOf(all.map(({ needs }) => needs)),
      objects,
      groups: distinctObjects(all.flatMap(({ group }) => group ?? [])),
      receivers: distinctObjects(all.map(({ receiver }) => receiver)),
      casterNeeds: reaches.length > 0 ? unionOf(reaches) : undefined,
    },
    light,
  );
  const [, ...others] = new Set(objects.map(({ name }) => name));
  const where = caster && caster.name !== receiver.name ? `, on ${receiver.name}` : '';
  return {
    rule: `truth/${kind}`,
    kind,
    message: `${(caster ?? receiver).name} ${problem} (${formatAmount(sizeOf(worst), 'ratio')} of what ${light.name} lights${where}).`,
    hint,
    fix,
    light: light.name,
    object: (caster ?? receiver).name,
    others: others.length > 0 ? others : undefined,
    receiver: receiver.name,
    view: sample.view,
    frame: sample.frame,
    picture: light.overlay,
  };
}

/**
 * A finding for each light and cause behind a metric, the largest first. A cause goes unsaid if it is a speck beside
 * another under its light, or would pass by itself where another would not.
 * @param all Every fault that counts. A cause is told in the same words under each metric.
 */
export function diagnoseAll(behind: Occurrence[], all: Occurrence[], failsAtAnySize: boolean): Diagnosis[] {
  const byCause = (shots: Occurrence[]): Map<string, Occurrence[]> =>
    groupBy(
      shots.flatMap((shot) =>
        [...groupBy(shot.faults, ({ cause }) => cause).values()].map((faults) => ({ ...shot, faults })),
      ),
      ({ light, faults }) => `${faults[0].cause} ${light.name}`,
    );
  const [known, samples] = [byCause(all), [...new Set(all.map(({ sample }) => sample))]];
  const sized = [...known].map(([key, own]) => ({ key, own, size: Math.max(...own.map(sizeOf)) }));
  const asked = byCause(behind);
  const causes = sized.filter(({ key }) => asked.has(key)).sort((a, b) => b.size - a.size);
  const largestUnder = (name: string): number =>
    Math.max(...sized.map(({ own, size }) => (own[0].light.name === name ? size : 0)));
  return causes
    .filter(({ own, size }, index) => {
      return (
        index === 0 || (size >= largestUnder(own[0].light.name) / 10 && (failsAtAnySize || size > MOST_VISIBLE_ERROR))
      );
    })
    .map(({ own }) => diagnose(own, samples));
}

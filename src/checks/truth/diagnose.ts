import { type Fault, kindOf, type LightResult, type NamedObject, type TruthPart } from '../../model/evidence/truth.ts';
import type { Diagnosis } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import { threshold } from '../../model/thresholds.ts';
import { advise } from './advice.ts';
import { unionOf } from './fit-map.ts';

export type Sample = TruthPart['samples'][number];

/** All that one cause spoils, for one light in one frame. */
export interface Occurrence {
  sample: Sample;
  light: LightResult;
  /** Largest first. */
  faults: Fault[];
  ratio: number;
}

const LEAST_PICTURE_SHARE = threshold('truth.leastPictureShare');
const LEAST_PIXELS = threshold('truth.leastPixels');

export const ratioOf = (faults: Fault[], { checked }: LightResult, { pixels }: Sample): number =>
  faults.reduce((sum, fault) => sum + fault.pixels, 0) / Math.max(checked, LEAST_PICTURE_SHARE * pixels, LEAST_PIXELS);

const distinctObjects = (objects: NamedObject[]): NamedObject[] => [
  ...new Map(objects.map((object) => [JSON.stringify([object.name, object.path]), object])).values(),
];

/** One finding for all occurrences of a cause under a light: it shows the worst, and its hint covers them all. */
export function diagnose(occurrences: Occurrence[], samples: Sample[]): Diagnosis & { ratio: number } {
  const [{ sample, light, faults, ratio }] = occurrences.toSorted((a, b) => b.ratio - a.ratio);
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
      casterNeeds: reaches.length > 0 ? unionOf(reaches) : undefined,
    },
    light,
  );
  const [, ...others] = new Set(objects.map(({ name }) => name));
  const where = caster && caster.name !== receiver.name ? `, on ${receiver.name}` : '';
  return {
    ratio,
    rule: `truth/${kind}`,
    kind,
    message: `${(caster ?? receiver).name} ${problem} (${formatAmount(ratio, 'ratio')} of what ${light.name} lights${where}).`,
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

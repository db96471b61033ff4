import { groupBy } from '../../model/collections.ts';
import { type Fault, kindOf, type LightResult, type NamedObject, type TruthPart } from '../../model/evidence/truth.ts';
import type { Diagnosis } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import { unionOf } from '../../truth/explain/fit-map.ts';
import { advise } from '../../truth/explain/registry.ts';
import { wholeLight } from '../../truth/explain/whole-light.ts';
import { MOST_VISIBLE_ERROR } from './metrics.ts';

export type Sample = TruthPart['samples'][number];

/** One light in one sample. */
export type Shot = { sample: Sample; light: LightResult };

/** Some of its faults, largest first. */
export type Occurrence = Shot & { faults: Fault[] };

export function ratioOf(faults: Fault[], light: Pick<LightResult, 'checked'>, sample: Pick<Sample, 'pixels'>): number {
  const wrong = faults.reduce((sum, { pixels }) => sum + pixels, 0);
  return wrong / Math.max(light.checked, TRUTH.leastLit * sample.pixels, TRUTH.leastLitPixels);
}

export const placeOf = ({
  sample: { view, frame },
  light,
}: Shot): Pick<Diagnosis, 'light' | 'view' | 'frame' | 'picture'> => ({
  light: light.name,
  view,
  frame,
  picture: light.overlay,
});

/** The first of the names, and the others. */
export function subjectOf(names: Iterable<string>): Pick<Diagnosis, 'object' | 'others'> {
  const [object, ...others] = new Set(names);
  return { object, others: others.length > 0 ? others : undefined };
}

const distinctObjects = (objects: NamedObject[]): NamedObject[] => [
  ...new Map(objects.map((object) => [JSON.stringify([object.name, object.path]), object])).values(),
];

export const sizeOf = ({ faults, light, sample }: Occurrence): number => ratioOf(faults, light, sample);

/** One finding for all occurrences of a cause under a light: it shows the worst, and its hint covers them all. */
function diagnose(occurrences: Occurrence[], shots: Shot[]): Diagnosis {
  const [worst] = occurrences;
  const { light, faults } = worst;
  const [{ cause, caster, receiver }] = faults;
  const all = occurrences.flatMap((each) => each.faults);
  const whole = wholeLight([light, ...shots.flatMap((shot) => (shot.light.name === light.name ? shot.light : []))]);
  // A frustum must serve every sample, and its texels are weighed where the fault is worst.
  const reach = whole.reach && { ...whole.reach, texelShare: (light.reach ?? whole.reach).texelShare };
  const diagnosed = {
    ...faults[0],
    needs: unionOf(all.map(({ needs }) => needs)),
    objects: distinctObjects(all.map((fault) => fault.caster ?? fault.receiver)),
    groups: distinctObjects(all.flatMap(({ group }) => group ?? [])),
    receivers: distinctObjects(all.map(({ receiver }) => receiver)),
  };
  const [kind, { problem, hint, fix }] = [kindOf(cause), advise(diagnosed, { ...whole, reach })];
  const where = caster && caster.name !== receiver.name ? `, on ${receiver.name}` : '';
  const message = `${(caster ?? receiver).name} ${problem} (${formatAmount(sizeOf(worst), 'ratio')} of what ${light.name} lights${where}).`;
  const subject = subjectOf(diagnosed.objects.map(({ name }) => name));
  return { rule: `truth/${kind}`, kind, message, hint, fix, receiver: receiver.name, ...subject, ...placeOf(worst) };
}

export type FaultTest = (fault: Fault, shot: Shot) => boolean;

/**
 * Returns what gives a finding for each light and cause behind a metric, the largest first. A cause goes unsaid if it is
 * a speck beside another under its light, or would pass by itself where another would not.
 */
export function diagnoser(shots: Occurrence[]): (isPart: FaultTest, failsAtAnySize: boolean) => Diagnosis[] {
  const occurrences = shots
    .flatMap((shot) => [...groupBy(shot.faults, ({ cause }) => cause).values()].map((faults) => ({ ...shot, faults })))
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  const causes = [...groupBy(occurrences, ({ light, faults }) => `${faults[0].cause} ${light.name}`).values()];
  const isSpeck = ([worst]: Occurrence[]): boolean =>
    causes.some(([other]) => other.light.name === worst.light.name && sizeOf(other) > 10 * sizeOf(worst));
  return (isPart, failsAtAnySize) =>
    causes
      .filter((own) => own.some((shot) => shot.faults.some((fault) => isPart(fault, shot))))
      .filter((own, index) => index === 0 || (!isSpeck(own) && (failsAtAnySize || sizeOf(own[0]) > MOST_VISIBLE_ERROR)))
      .map((own) => diagnose(own, shots));
}

import { type Fault, kindOf, type LightResult, type TruthPart } from '../../model/evidence/truth.ts';
import type { Diagnosis } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import { threshold } from '../../model/thresholds.ts';
import { advise } from './advice.ts';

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

export const ratioOf = (faults: Fault[], { checked }: LightResult, { pixels }: Sample): number =>
  faults.reduce((sum, fault) => sum + fault.pixels, 0) / Math.max(checked, LEAST_PICTURE_SHARE * pixels);

function combinedNeeds(faults: Fault[]): Fault['needs'] {
  const union = (axis: keyof Fault['needs']): [number, number] => [
    faults.reduce((least, { needs }) => Math.min(least, needs[axis][0]), Number.POSITIVE_INFINITY),
    faults.reduce((most, { needs }) => Math.max(most, needs[axis][1]), Number.NEGATIVE_INFINITY),
  ];
  return { x: union('x'), y: union('y'), depthMetres: union('depthMetres') };
}

/** One finding for all occurrences of a cause under a light: it shows the worst, and its hint covers them all. */
export function diagnose(occurrences: Occurrence[]): Diagnosis & { ratio: number } {
  const [{ sample, light, faults, ratio }] = occurrences.toSorted((a, b) => b.ratio - a.ratio);
  const [largest] = faults;
  const { cause, caster, receiver } = largest;
  const kind = kindOf(cause);
  const { problem, hint } = advise(
    { ...largest, needs: combinedNeeds(occurrences.flatMap((each) => each.faults)) },
    light,
  );
  const [, ...others] = new Set(faults.map((fault) => (fault.caster ?? fault.receiver).name));
  const where = caster && caster.name !== receiver.name ? `, on ${receiver.name}` : '';
  return {
    ratio,
    rule: `truth/${kind}`,
    kind,
    message: `${(caster ?? receiver).name} ${problem} (${formatAmount(ratio, 'ratio')} of what ${light.name} lights${where}).`,
    hint,
    light: light.name,
    object: (caster ?? receiver).name,
    others: others.length > 0 ? others : undefined,
    receiver: receiver.name,
    view: sample.view,
    frame: sample.frame,
    picture: light.overlay,
  };
}

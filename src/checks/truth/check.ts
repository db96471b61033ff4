import { median, sum } from 'simple-statistics';
import type { Picture } from '../../model/evidence/image.ts';
import {
  FAULT_KINDS,
  type Fault,
  type FaultKind,
  kindOf,
  OVERLAY_COLOURS,
  type TruthPart,
  truthPartSchema,
} from '../../model/evidence/truth.ts';
import type { Diagnosis } from '../../model/result/finding.ts';
import { measuredQuantity, type Quantities, unavailableQuantity } from '../../model/result/quantity.ts';
import type { Check, CheckContext, CheckResult } from '../check.ts';
import { NO_SHADOW, nothingChecked, type Shot, shadowlessFindings, uncheckedFindings } from './coverage.ts';
import { diagnose, type Occurrence, ratioOf } from './diagnose.ts';
import { EXCUSES, excuseMetric, metricOf, metrics, rules } from './metrics.ts';

const SOURCE = "rendered visibility against rays traced through the visible pass's own geometry";

function picturesOf({ sample: { view, frame, expected }, light }: Shot): Picture[] {
  const kinds = FAULT_KINDS.filter((kind) => light.faults.some(({ cause }) => kindOf(cause) === kind));
  const legend = [...kinds, ...(light.unchecked > 0 ? ['unchecked' as const] : [])].map((meaning) => ({
    colour: `rgb(${OVERLAY_COLOURS[meaning].join(' ')})`,
    meaning,
  }));
  const where = `view "${view}", frame ${frame}`;
  const group = light.overlay;
  const actual: Picture = { file: light.rendered, role: 'actual', group, caption: `As rendered: ${where}` };
  if (light.overlay === light.rendered) return [actual];
  return [
    { file: light.overlay, role: 'truth-overlay', group, caption: `Errors of ${light.name}: ${where}`, legend },
    actual,
    ...(expected && kinds.length > 0
      ? [{ file: expected, role: 'expected' as const, group, caption: `As it should look: ${where}` }]
      : []),
  ];
}

function judgeKind(
  kind: FaultKind,
  shots: Shot[],
  waived: CheckContext['waived'],
): { ratio: number; diagnoses: Diagnosis[] } {
  const byCause = new Map<string, Occurrence[]>();
  let worst = 0;
  for (const { sample, light } of shots) {
    const namesOf = ({ caster, receiver }: Fault): string[] => [
      light.name,
      ...[caster ?? [], receiver].flat().flatMap(({ name, groups }) => [name, ...groups]),
    ];
    const counted = light.faults.filter(
      (fault) => kindOf(fault.cause) === kind && !waived(`truth/${kind}`, namesOf(fault)),
    );
    worst = Math.max(worst, ratioOf(counted, light, sample));
    for (const cause of new Set(counted.map((fault) => fault.cause))) {
      const faults = counted.filter((fault) => fault.cause === cause);
      const key = `${cause} ${light.name}`;
      byCause.set(key, [...(byCause.get(key) ?? []), { sample, light, faults, ratio: ratioOf(faults, light, sample) }]);
    }
  }
  const diagnoses = [...byCause.values()]
    .map((occurrences) =>
      diagnose(
        occurrences,
        shots.map(({ sample }) => sample),
      ),
    )
    .sort((a, b) => b.ratio - a.ratio);
  const notable = diagnoses.filter(({ ratio }) => ratio >= diagnoses[0].ratio / 10);
  return { ratio: worst, diagnoses: notable.map(({ ratio: _, ...diagnosis }) => diagnosis) };
}

const totalIn =
  (shots: Shot[]) =>
  (field: 'checked' | 'unchecked' | 'shadowed' | 'error' | 'contactGapPixels'): number =>
    sum(shots.map(({ light }) => light[field]));

function measures(shots: Shot[], samples: TruthPart['samples']): Quantities {
  const total = totalIn(shots);
  const excused = (Object.keys(EXCUSES) as (keyof typeof EXCUSES)[]).map((excuse) => [
    excuseMetric(excuse),
    shots[0].light.excused
      ? measuredQuantity(sum(shots.map(({ light }) => light.excused?.[excuse] ?? 0)), 'px', SOURCE)
      : unavailableQuantity('px', SOURCE, 'the evidence is from a release that did not count them'),
  ]);
  return {
    'truth.errorRatio': measuredQuantity(total('error') / total('checked'), 'ratio', SOURCE),
    'truth.uncheckedRatio': measuredQuantity(
      total('unchecked') / (total('checked') + total('unchecked')),
      'ratio',
      SOURCE,
    ),
    'truth.contactGap': measuredQuantity(Math.max(...shots.map(({ light }) => light.contactGapMetres)), 'm', SOURCE),
    'truth.contactGapRatio': measuredQuantity(total('contactGapPixels') / total('checked'), 'ratio', SOURCE),
    'truth.referenceTime': measuredQuantity(
      median(samples.map(({ referenceMs }) => referenceMs)),
      'ms',
      'wall clock of the capturing machine',
    ),
    ...Object.fromEntries(excused),
  };
}

function judge({ samples }: TruthPart, { waived }: CheckContext): CheckResult {
  const shots = samples.flatMap((sample) => sample.lights.map((light) => ({ sample, light })));
  const total = totalIn(shots);
  const pictures = [
    ...new Map(shots.flatMap(picturesOf).map((picture) => [`${picture.group} ${picture.role}`, picture])).values(),
  ];
  const hasFaults = shots.some(({ light }) => light.faults.length > 0);
  const findings = uncheckedFindings(shots, waived);
  const isBlind = total('checked') === 0;
  const numbers: Quantities = isBlind
    ? Object.fromEntries(
        Object.entries(metrics).map(([id, { unit }]) => [
          id,
          unavailableQuantity(unit, SOURCE, 'no pixel could be checked'),
        ]),
      )
    : measures(shots, samples);
  if (isBlind && !hasFaults)
    return { numbers, findings: findings.length > 0 ? findings : [nothingChecked(shots)], pictures };
  const diagnoses: Record<string, Diagnosis[]> = {};
  for (const kind of FAULT_KINDS) {
    const judged = judgeKind(kind, shots, waived);
    numbers[metricOf(kind)] = measuredQuantity(judged.ratio, 'ratio', SOURCE);
    diagnoses[metricOf(kind)] = judged.diagnoses;
  }
  findings.push(...shadowlessFindings(shots, waived));
  if (total('shadowed') + total('unchecked') === 0 && !hasFaults) findings.push(NO_SHADOW);
  return { numbers, diagnoses, findings, pictures };
}

export const truthCheck: Check<TruthPart> = {
  id: 'truth',
  description: "Compares each light's rendered shadows with traced rays, and names what is wrong and why.",
  schema: truthPartSchema,
  metrics,
  rules,
  judge,
};

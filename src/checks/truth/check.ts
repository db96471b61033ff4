import { median, sum } from 'simple-statistics';
import type { Picture } from '../../model/evidence/image.ts';
import {
  FAULT_KINDS,
  type Fault,
  type FaultKind,
  kindOf,
  type LightResult,
  OVERLAY_COLOURS,
  type TruthPart,
  truthPartSchema,
} from '../../model/evidence/truth.ts';
import type { Diagnosis, Finding } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import { measuredQuantity, type Quantities, unavailableQuantity } from '../../model/result/quantity.ts';
import type { Check, CheckContext, CheckResult } from '../check.ts';
import { diagnose, type Occurrence, ratioOf, type Sample } from './diagnose.ts';
import { COARSE_ERROR, MAX_UNCHECKED, metricOf, metrics, rules } from './metrics.ts';

type Shot = { sample: Sample; light: LightResult };

const SOURCE = "rendered visibility against rays traced through the visible pass's own geometry";

function picturesOf({ sample: { view, frame }, light }: Shot): Picture[] {
  const kinds = FAULT_KINDS.filter((kind) => light.faults.some(({ cause }) => kindOf(cause) === kind));
  const legend = [...kinds, ...(light.unchecked > 0 ? ['unchecked' as const] : [])].map((meaning) => ({
    colour: `rgb(${OVERLAY_COLOURS[meaning].join(' ')})`,
    meaning,
  }));
  const where = `${light.name}, view "${view}", frame ${frame}`;
  return [
    {
      file: light.overlay,
      role: 'truth-overlay',
      group: light.overlay,
      caption: `Errors against truth: ${where}`,
      legend,
    },
    { file: light.rendered, role: 'actual', group: light.overlay, caption: `Rendered shadows: ${where}` },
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
  const diagnoses = [...byCause.values()].map(diagnose).sort((a, b) => b.ratio - a.ratio);
  const notable = diagnoses.filter(({ ratio }) => ratio >= diagnoses[0].ratio / 10);
  return { ratio: worst, diagnoses: notable.map(({ ratio: _, ...diagnosis }) => diagnosis) };
}

const NO_SHADOW: Finding = {
  rule: 'truth/no-shadow',
  kind: 'setup',
  verdict: 'warn',
  message: 'Nothing casts a shadow on anything in view, so there was no shadow to get wrong.',
  hint: 'Set castShadow on each mesh, since a group does not pass it on, and aim a view at where the shadows fall.',
};

function nothingChecked(shots: Shot[]): Finding {
  const [message, hint] =
    shots.length === 0
      ? ['The scene has no shadow-casting light.', 'Set castShadow on a directional, spot or point light.']
      : [
          'No pixel in view both receives shadows and is lit by a light that casts them.',
          'Set receiveShadow on the ground, and aim a view at it.',
        ];
  return { rule: 'truth/unchecked', kind: 'setup', verdict: 'inconclusive', message, hint };
}

function coverageFindings(shots: Shot[], errorRatio: number, waived: CheckContext['waived']): Finding[] {
  const shareOf = ({ sample, light }: Shot): number =>
    light.unchecked / Math.max(light.checked + light.unchecked, sample.pixels / 20);
  const [worst] = shots
    .filter(({ light }) => !waived('truth/unchecked', [light.name]))
    .sort((a, b) => shareOf(b) - shareOf(a));
  const findings: Finding[] = [];
  if (worst && shareOf(worst) > MAX_UNCHECKED) {
    const { sample, light } = worst;
    findings.push({
      rule: 'truth/unchecked',
      kind: 'setup',
      verdict: 'inconclusive',
      message: `Truth could not be established for ${formatAmount(shareOf(worst), 'ratio')} of what ${light.name} lights.`,
      hint: 'Those pixels lie behind a caster that is partly transparent, or their shader reads no shadow. Turn castShadow off on glass, and check that renderer.shadowMap.enabled is true.',
      light: light.name,
      view: sample.view,
      frame: sample.frame,
      picture: light.overlay,
    });
  }
  if (
    errorRatio > COARSE_ERROR &&
    shots.every(({ sample, light }) => ratioOf(light.faults, light, sample) < errorRatio / 10)
  ) {
    const message = `Shadows differ from truth by ${formatAmount(errorRatio, 'ratio')} on average, nearly all of it within the blur of their own texels.`;
    const hint = 'Fit the map more tightly, enlarge it, or run `shadowcheck compare` for a finer topology.';
    if (!waived('truth/coarse', [shots[0].light.name]))
      findings.push({
        rule: 'truth/coarse',
        kind: 'setup',
        verdict: 'warn',
        message,
        hint,
        picture: shots[0].light.overlay,
      });
  }
  return findings;
}

function judge({ samples }: TruthPart, { waived }: CheckContext): CheckResult {
  const shots = samples.flatMap((sample) => sample.lights.map((light) => ({ sample, light })));
  const total = (field: 'checked' | 'unchecked' | 'shadowed' | 'error' | 'contactGapPixels'): number =>
    sum(shots.map(({ light }) => light[field]));
  const pictures = shots.flatMap(picturesOf);
  if (total('checked') === 0) {
    const numbers = Object.entries(metrics).map(([id, { unit }]) => [
      id,
      unavailableQuantity(unit, SOURCE, 'no pixel could be checked'),
    ]);
    const findings = coverageFindings(shots, 0, waived);
    return {
      numbers: Object.fromEntries(numbers),
      findings: findings.length > 0 ? findings : [nothingChecked(shots)],
      pictures,
    };
  }
  const errorRatio = total('error') / total('checked');
  const numbers: Quantities = {
    'truth.errorRatio': measuredQuantity(errorRatio, 'ratio', SOURCE),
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
  };
  const diagnoses: Record<string, Diagnosis[]> = {};
  for (const kind of FAULT_KINDS) {
    const judged = judgeKind(kind, shots, waived);
    numbers[metricOf(kind)] = measuredQuantity(judged.ratio, 'ratio', SOURCE);
    diagnoses[metricOf(kind)] = judged.diagnoses;
  }
  const findings = coverageFindings(shots, errorRatio, waived);
  if (total('shadowed') === 0) findings.push(NO_SHADOW);
  return { numbers, diagnoses, findings, pictures };
}

export const truthCheck: Check<TruthPart> = {
  id: 'truth',
  description: "Holds each light's rendered visibility against traced rays, and names what is wrong and why.",
  schema: truthPartSchema,
  metrics,
  rules,
  judge,
};

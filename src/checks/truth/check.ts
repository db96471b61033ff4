import { median, sum } from 'simple-statistics';
import { HELD_OUT } from '../../model/config/plan.ts';
import { hasContactShadows } from '../../model/evidence/case.ts';
import type { Picture } from '../../model/evidence/image.ts';
import { FAULT_KINDS, kindOf, OVERLAY_COLOURS, type TruthPart, truthPartSchema } from '../../model/evidence/truth.ts';
import type { Diagnosis } from '../../model/result/finding.ts';
import { measuredQuantity, type Quantities, type Quantity, unavailableQuantity } from '../../model/result/quantity.ts';
import type { Check, CheckContext, CheckResult } from '../check.ts';
import { NO_SHADOW, nothingChecked, shadowlessFindings, uncheckedFindings } from './coverage.ts';
import { diagnoser, type FaultTest, ratioOf, type Shot, sizeOf } from './diagnose.ts';
import { EXCUSES, MOST_VISIBLE_ERROR, metricOf, metrics, rules, VISIBLE_ERROR, WRONG_SHADOWS } from './metrics.ts';

const SOURCE = "rendered visibility against rays traced through the visible pass's own geometry";

function picturesOf({ sample: { view, frame, expected }, light }: Shot): Picture[] {
  const marked = [...light.faults.map(({ cause }) => kindOf(cause)), ...(light.shadowless?.length ? ['missing'] : [])];
  const kinds = FAULT_KINDS.filter((kind) => marked.includes(kind));
  const legend = [...kinds, ...(light.unchecked > 0 ? ['unchecked' as const] : [])].map((meaning) => ({
    colour: `rgb(${OVERLAY_COLOURS[meaning].join(' ')})`,
    meaning,
  }));
  const where = `view "${view}", frame ${frame}`;
  const group = light.overlay;
  const actual: Picture = { file: light.rendered, role: 'actual', group, caption: `As rendered: ${where}` };
  if (light.overlay === light.rendered) return [actual];
  const caption = `Errors of ${light.name}: ${where}`;
  const overlay: Picture = { file: group, role: 'truth-overlay', group, caption, legend };
  if (!expected || kinds.length === 0) return [overlay, actual];
  return [overlay, actual, { file: expected, role: 'expected', group, caption: `As it should look: ${where}` }];
}

const totalIn =
  (shots: Shot[]) =>
  (field: 'checked' | 'unchecked' | 'shadowed' | 'error' | 'contactGapPixels'): number =>
    sum(shots.map(({ light }) => light[field]));

function measures(shots: Shot[], samples: TruthPart['samples']): Quantities {
  const total = totalIn(shots);
  const excused = EXCUSES.map(([excuse, metric]) => [
    metric,
    shots[0].light.excused
      ? measuredQuantity(sum(shots.map(({ light }) => light.excused?.[excuse] ?? 0)), 'px', SOURCE)
      : unavailableQuantity('px', SOURCE, 'the evidence is from a release that did not count them'),
  ]);
  const [checked, unchecked] = [total('checked'), total('unchecked')];
  // The further views of `tune` are gated like any, and left out of the mean so that it compares with that of `run`.
  const own = shots.filter(({ sample, light }) => !sample.view.startsWith(HELD_OUT) && light.checked > 0);
  const inOwnViews = own.length > 0 ? totalIn(own) : total;
  const referenceMs = median(samples.map((sample) => sample.referenceMs));
  return {
    'truth.errorRatio': measuredQuantity(inOwnViews('error') / inOwnViews('checked'), 'ratio', SOURCE),
    'truth.uncheckedRatio': measuredQuantity(unchecked / (checked + unchecked), 'ratio', SOURCE),
    'truth.contactGap': measuredQuantity(Math.max(...shots.map(({ light }) => light.contactGapMetres)), 'm', SOURCE),
    'truth.contactGapRatio': measuredQuantity(total('contactGapPixels') / checked, 'ratio', SOURCE),
    'truth.referenceTime': measuredQuantity(referenceMs, 'ms', 'wall clock of the capturing machine'),
    ...Object.fromEntries(excused),
  };
}

type WaiverQuestion = Parameters<CheckContext['waived']>;
const questions = new WeakMap<Shot['light'], WaiverQuestion[]>();

/** Each fault's rule and names. They are kept, since the same evidence is judged again for every fault that is singled out. */
function waiverQuestionsOf(light: Shot['light']): WaiverQuestion[] {
  const ask = ({ cause, caster, receiver }: Shot['light']['faults'][number]): WaiverQuestion => [
    `truth/${kindOf(cause)}`,
    [light.name, ...[caster ?? [], receiver].flat().flatMap(({ name, groups }) => [name, ...groups])],
  ];
  const own = questions.get(light) ?? light.faults.map(ask);
  questions.set(light, own);
  return own;
}

/** The error's share in each metric, and the faults behind it. A kind that has a budget of its own is left to that. */
function judgeError(shots: Shot[], { waived, hasBudget }: CheckContext): Pick<CheckResult, 'numbers' | 'diagnoses'> {
  const counted = shots.map((shot) => {
    const asked = waiverQuestionsOf(shot.light);
    return { ...shot, faults: shot.light.faults.filter((_, index) => !waived(...asked[index])) };
  });
  const isGated: FaultTest = ({ cause }) => !hasBudget(metricOf(kindOf(cause)));
  const parts: Record<string, FaultTest> = {
    [VISIBLE_ERROR]: isGated,
    [WRONG_SHADOWS]: (fault, shot) =>
      isGated(fault, shot) && !!shot.light.wrongShadows?.some((shadow) => shot.light.faults[shadow.fault] === fault),
  };
  for (const kind of FAULT_KINDS) parts[metricOf(kind)] = ({ cause }) => kindOf(cause) === kind;

  const [numbers, diagnoses]: [Quantities, Record<string, Diagnosis[]>] = [{}, {}];
  const diagnose = diagnoser(counted);
  for (const [metric, isPart] of Object.entries(parts)) {
    const ratios = counted.map((shot) => sizeOf({ ...shot, faults: shot.faults.filter((own) => isPart(own, shot)) }));
    numbers[metric] = measuredQuantity(Math.max(...ratios), 'ratio', SOURCE);
    diagnoses[metric] = diagnose(isPart, metric === WRONG_SHADOWS);
  }
  return { numbers, diagnoses };
}

function judge({ samples }: TruthPart, context: CheckContext): CheckResult {
  const all = samples.flatMap((sample) => sample.lights.map((light) => ({ sample, light })));
  // Before an app first switches shadows on, it is still starting.
  const firstEnabled = all.findIndex(({ light }) => light.settings?.isEnabled !== false);
  const shots = all.slice(Math.max(0, firstEnabled));
  const total = totalIn(shots);
  const pictures = [...new Map(shots.flatMap(picturesOf).map((own) => [`${own.group} ${own.role}`, own])).values()];
  const hasFaults = shots.some(({ light, sample }) => ratioOf(light.faults, light, sample) > MOST_VISIBLE_ERROR);
  const findings = uncheckedFindings(shots, context.waived);
  const isBlind = total('checked') === 0;
  // A product viewer often keeps a lamp that shows nothing. Its shadow is the contact shadow, which has a check of its own.
  if (isBlind && !hasFaults && findings.length === 0 && hasContactShadows(context.evidence)) {
    const reason = 'No shadow map shows in any view: the only shadows are contact shadows.';
    return { skipped: reason, notes: [reason] };
  }
  const blind = (unit: string): Quantity => unavailableQuantity(unit, SOURCE, 'no pixel could be checked');
  const figures = isBlind
    ? Object.fromEntries(Object.entries(metrics).map(([id, { unit }]) => [id, blind(unit)]))
    : measures(shots, samples);
  if (isBlind && shots.every(({ light }) => light.faults.length === 0))
    return { numbers: figures, findings: findings.length > 0 ? findings : nothingChecked(shots), pictures };
  const { numbers, diagnoses } = judgeError(shots, context);
  findings.push(...shadowlessFindings(shots, context.waived));
  if (total('shadowed') + total('unchecked') === 0 && !hasFaults) findings.push(NO_SHADOW);
  return { numbers: { ...figures, ...numbers }, diagnoses, findings, pictures };
}

export const truthCheck: Check<TruthPart> = {
  id: 'truth',
  description: "Compares each light's rendered shadows with traced rays, and names what is wrong and why.",
  schema: truthPartSchema,
  metrics,
  rules,
  judge,
};

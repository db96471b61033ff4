import type { Picture } from '../../model/evidence/image.ts';
import { logLineSchema, type PresentationPart, presentationPartSchema } from '../../model/evidence/presentation.ts';
import { PresentationLog } from '../../model/evidence/presentation-log.ts';
import { viewNameOf } from '../../model/geometry/affected-region.ts';
import type { Finding } from '../../model/result/finding.ts';
import { bareName } from '../cache/faults.ts';
import { readLines } from '../cache/read-log.ts';
import type { Check, CheckContext, CheckResult } from '../check.ts';
import { auditPresentation } from './audit.ts';
import { INVARIANTS, nameOf, type RecordViolation } from './faults.ts';
import { METRICS, measure, quantitiesOf, REGION_RULE } from './measures.ts';

const kind = 'presentation';
const LEGEND = [
  { colour: '#80b0ff', meaning: 'the published region' },
  { colour: '#28c86e', meaning: 'changed inside it' },
  { colour: '#ff0000', meaning: 'changed outside it' },
];

/** One finding for each rule: a broken producer repeats its fault on every frame. */
function findingsOf(allFaults: RecordViolation[], { waived }: CheckContext): Finding[] {
  const faults = allFaults.filter(({ rule, light }) => !waived(rule, [light, light && bareName(light)]));
  return Object.entries(INVARIANTS).flatMap(([rule, { hint }]) => {
    const [first, ...others] = faults.filter((fault) => fault.rule === rule);
    if (!first) return [];
    const { at, what, light } = first;
    const more = others.length > 0 ? ` ${others.length} more like it.` : '';
    const message = `${nameOf(at)} ${what} (line ${at.line + 1} of the log).${more}`;
    const view = 'viewId' in at ? viewNameOf(at) : undefined;
    return {
      rule,
      kind,
      verdict: 'fail',
      message,
      hint,
      light: light && bareName(light),
      view,
      frame: Math.max(at.seen.frame, 0),
    };
  });
}

/** A frame that fails and says so keeps the contract, but its target showed nothing new. */
function failedFrames(log: PresentationLog): Finding[] {
  const failed = log.all('presentation/execution').find(({ overallStatus }) => overallStatus !== 'completed');
  const target = failed?.targetExecutions.find(({ status }) => status !== 'completed');
  if (!failed || !target) return [];
  const reason = typeof target.snapshotId === 'string' ? 'it was sealed and not drawn' : target.snapshotId.absent;
  const message = `The target "${target.targetId}" of "${failed.candidateId}" is ${target.status}: ${reason}.`;
  const hint = 'Correct the cause. Leave a view that is not to be drawn out of the frame.';
  return [
    { rule: 'presentation/failed-frame', kind, verdict: 'warn', message, hint, frame: Math.max(failed.seen.frame, 0) },
  ];
}

const pictureOf = ({ view, frame, file }: PresentationPart['pictures'][number]): Picture => ({
  file,
  role: 'other',
  group: file,
  caption: `The region published for "${view}" in frame ${frame}`,
  legend: LEGEND,
});

function judge(part: PresentationPart, context: CheckContext): CheckResult {
  if (!part.log) return { skipped: 'Nothing here emits presentation records.' };
  const { rows, errors } = readLines(context.text(part.log), logLineSchema);
  // With a record missing, those that name it would be blamed for faults that they do not have.
  if (errors.length > 0 || rows.length === 0) {
    const message = `${part.log}, ${errors[0] ?? 'empty'}.`;
    const hint = 'Emit records as the types of `shadowcheck/shadows` describe them.';
    return {
      findings: [{ rule: 'presentation/unreadable', kind, verdict: 'inconclusive', message, hint }],
      numbers: quantitiesOf(() => 'there is no readable log'),
    };
  }
  const log = new PresentationLog(rows);
  return {
    ...measure(log, part, context),
    findings: [...findingsOf(auditPresentation(log), context), ...failedFrames(log)],
    pictures: part.pictures.map(pictureOf),
  };
}

const DESCRIPTIONS = {
  ...Object.fromEntries(Object.entries(INVARIANTS).map(([rule, { description }]) => [rule, description])),
  [REGION_RULE]: "A receiver's shadow changed outside the published region, so temporal history will ghost there.",
  'presentation/failed-frame': 'A target could not be sealed, or was not drawn.',
  'presentation/unreadable': 'A presentation record does not fit its schema.',
};

export const presentationCheck: Check<PresentationPart> = {
  id: 'presentation',
  description: "Compares a scene's presentation records with their contract, the GPU's passes and the pixels.",
  schema: presentationPartSchema,
  metrics: METRICS,
  rules: Object.fromEntries(Object.entries(DESCRIPTIONS).map(([rule, description]) => [rule, { kind, description }])),
  judge,
};

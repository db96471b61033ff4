import { type GoldenPart, goldenPartSchema } from '../../model/evidence/golden.ts';
import type { Diagnosis, Finding } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import { measuredQuantity, unavailableQuantity } from '../../model/result/quantity.ts';
import type { Baseline, Check, CheckContext, CheckResult } from '../check.ts';
import { compareImages, DIFF_LEGEND } from './compare-images.ts';

type Shot = GoldenPart['shots'][number];

const SOURCE = 'pixelmatch against the approved picture; the worst of all views and buffers';
const APPROVE = 'run `shadowcheck approve`';
const BUFFER_NAMES = { shaded: 'shaded picture', visibility: 'shadow visibility' };

function whatChanged({ environment: approved }: Baseline, { evidence: { environment } }: CheckContext): string {
  const changes = [
    environment && approved.three !== environment.three && `three from r${approved.three} to r${environment.three}`,
    environment &&
      approved.browser !== environment.browser &&
      `Chrome from ${approved.browser} to ${environment.browser}`,
    approved.cpu &&
      environment?.cpu &&
      approved.cpu !== environment.cpu &&
      `the CPU from ${approved.cpu} to ${environment.cpu}`,
  ].filter(Boolean);
  return changes.length > 0 ? ` Changed since it was approved: ${changes.join(', and ')}.` : '';
}

function unjudged(rule: string, shot: Shot, message: string): Finding {
  const hint = `Look at the picture, then ${APPROVE}.`;
  return { rule, kind: 'golden', verdict: 'inconclusive', message, hint, view: shot.view, picture: shot.file };
}

/** Approved pictures that this run did not take: a view or a shadow-casting light has gone. */
function notTaken(shots: Shot[], baseline: CheckContext['baseline']): Finding[] {
  const lost = baseline?.files.filter((file) => shots.every((shot) => shot.file !== file)) ?? [];
  if (lost.length === 0) return [];
  const message = `These approved pictures were not taken, so a view or a light has gone: ${lost.join(', ')}.`;
  const hint = `Restore it. If it is meant to go, ${APPROVE}.`;
  return [{ rule: 'golden/not-taken', kind: 'golden', verdict: 'inconclusive', message, hint }];
}

type Change = Diagnosis & { ratio: number; buffer: Shot['buffer'] };

/** Of a changed shaded picture, it says whether the shadows changed with it. */
function diagnosisOf({ ratio: _, buffer, ...diagnosis }: Change, all: Change[]): Diagnosis {
  const shadows = all.filter((other) => other.view === diagnosis.view && other.buffer === 'visibility');
  if (buffer !== 'shaded' || shadows.length === 0) return diagnosis;
  const ratio = Math.max(...shadows.map((each) => each.ratio));
  if (ratio > 0)
    return {
      ...diagnosis,
      message: `${diagnosis.message} So does ${formatAmount(ratio, 'ratio')} of its shadow visibility.`,
    };
  return {
    ...diagnosis,
    message: `${diagnosis.message} Its shadow visibility is the same: no shadow has changed.`,
    hint: `${diagnosis.hint} To gate on shadows alone, give the scene \`golden: 'visibility'\`.`,
  };
}

function judge({ shots, tints = [] }: GoldenPart, context: CheckContext): CheckResult {
  const { baseline } = context;
  const pictures: NonNullable<CheckResult['pictures']> = [];
  const findings = notTaken(shots, baseline);
  const changes: Change[] = [];
  const isShadowOnly = context.evidence.plan.golden === 'visibility';
  for (const shot of shots) {
    const { view, buffer, file } = shot;
    const subject = `${BUFFER_NAMES[buffer]} of view "${view}"`;
    const shown = { group: file, caption: `The ${subject}` };
    pictures.push({ ...shown, file, role: 'actual' });
    if (isShadowOnly && buffer === 'shaded') continue;
    if (!baseline?.files.includes(file)) {
      if (buffer === 'shaded' || isShadowOnly || baseline)
        findings.push(unjudged('golden/no-baseline', shot, `The ${subject} has no baseline on this adapter.`));
      continue;
    }
    const [approved, actual] = [baseline.image(file), context.image(file)];
    if (approved.width !== actual.width || approved.height !== actual.height) {
      const sizes = `${actual.width}x${actual.height}, and its baseline ${approved.width}x${approved.height}`;
      findings.push(unjudged('golden/size', shot, `The ${subject} is ${sizes}.`));
      continue;
    }
    const { ratio, diff } = compareImages(approved, actual, buffer);
    const picture = file.replace(/png$/, 'diff.png');
    const message = `${formatAmount(ratio, 'ratio')} of the ${subject} differs from its baseline.${whatChanged(baseline, context)}`;
    const hint = `Look at the diff. If the change is meant, ${APPROVE}.`;
    changes.push({ ratio, buffer, rule: 'golden/changed', kind: 'golden', message, hint, view, frame: 0, picture });
    if (ratio === 0) continue;
    pictures.push({ ...shown, file: file.replace(/png$/, 'baseline.png'), role: 'baseline', image: approved });
    pictures.push({ ...shown, file: picture, role: 'diff', image: diff, legend: DIFF_LEGEND });
  }
  for (const { view, file } of tints)
    pictures.push({ file, role: 'cascade-tint', group: file, caption: `Cascades of view "${view}"` });
  const worst = Math.max(0, ...changes.map(({ ratio }) => ratio));
  const largest = changes.filter(({ ratio }) => ratio > worst / 4).sort((a, b) => b.ratio - a.ratio);
  const diffRatio =
    changes.length > 0
      ? measuredQuantity(worst, 'ratio', SOURCE)
      : unavailableQuantity('ratio', SOURCE, 'there is no baseline to compare with');
  return {
    numbers: { 'golden.diffRatio': diffRatio },
    diagnoses: { 'golden.diffRatio': largest.map((change) => diagnosisOf(change, changes)) },
    findings,
    pictures,
  };
}

export const goldenCheck: Check<GoldenPart> = {
  id: 'golden',
  description: 'Compares the shaded picture and the shadow visibility of each view with the approved ones.',
  schema: goldenPartSchema,
  metrics: {
    'golden.diffRatio': {
      unit: 'ratio',
      description: 'The share of pixels that differ from the baseline, in the worst view and buffer.',
      gate: {
        max: 0.0005,
        why: 'one adapter repeats its pixels exactly, and a small shadow covers little of a picture',
      },
    },
  },
  rules: {
    'golden/changed': { kind: 'golden', description: 'A view no longer looks as it was approved.' },
    'golden/no-baseline': { kind: 'golden', description: 'A view has never been approved on this adapter.' },
    'golden/not-taken': { kind: 'golden', description: 'An approved view is no longer in the scene.' },
    'golden/size': { kind: 'golden', description: 'A view was approved at another resolution.' },
  },
  judge,
};

import { kindsWith } from '../../model/config/plan.ts';
import {
  arrivalSchema,
  type CachePart,
  cachePartSchema,
  cacheRecordSchema,
  observedFrameSchema,
} from '../../model/evidence/cache.ts';
import { truthPartSchema } from '../../model/evidence/truth.ts';
import type { CacheDetails } from '../../model/result/details/cache.ts';
import type { Finding } from '../../model/result/finding.ts';
import type { Check, CheckContext, CheckResult } from '../check.ts';
import { contradictions } from './against-truth.ts';
import { type Audit, auditLog, nameOfMap } from './audit.ts';
import { bareName, INVARIANTS, type LogViolation } from './faults.ts';
import { METRICS, measure, unmeasured, uselessCaches } from './measures.ts';
import { readLines } from './read-log.ts';

const loggedRecordSchema = cacheRecordSchema.and(arrivalSchema);

function unjudged(message: string, hint: string): CheckResult {
  const finding: Finding = { rule: 'cache/unreadable', kind: 'cache', verdict: 'inconclusive', message, hint };
  return { findings: [finding], numbers: unmeasured('there is no readable commit log') };
}

/** One finding for each rule and light: a broken cache repeats its fault on every frame and level. */
function findingsOf(faults: LogViolation[], { waived }: CheckContext): Finding[] {
  const firsts = new Map<string, { fault: LogViolation; repeats: number }>();
  for (const fault of faults) {
    const key = `${fault.rule} ${fault.light} ${Boolean(fault.isInDoubt)}`;
    const first = firsts.get(key);
    if (first) first.repeats++;
    else if (!waived(fault.rule, [fault.light, bareName(fault.light), fault.object]))
      firsts.set(key, { fault, repeats: 0 });
  }
  return [...firsts.values()].map(({ fault: { rule, light, map, frame, what, object, isInDoubt }, repeats }) => {
    const { kind, hint } = INVARIANTS[rule];
    const message = `${map} ${what}${frame < 0 ? ', during warm-up' : ''}.${repeats > 0 ? ` ${repeats} more like it.` : ''}`;
    const verdict = isInDoubt ? 'inconclusive' : 'fail';
    return { rule, kind, verdict, message, hint, light, object, frame: Math.max(frame, 0) };
  });
}

function timelineOf({ maps }: Audit, faults: LogViolation[], frames: number): CacheDetails {
  const stale = faults.filter(({ rule, frame }) => rule === 'cache/stale-sampled' && frame >= 0);
  const lanes = maps.map((map) => ({
    name: nameOfMap(map),
    commits: map.commits.filter(({ frame }) => frame >= 0),
    staleFrames: stale.flatMap((fault) => (fault.map === nameOfMap(map) ? fault.frame : [])),
  }));
  return { frames, lanes: lanes.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true })) };
}

function judge({ log, truth }: CachePart, context: CheckContext): CheckResult {
  const { plan, parts } = context.evidence;
  if (!log) {
    if (!kindsWith('cached').includes(plan.topologyPlan.kind)) return { skipped: 'No shadow here keeps a commit log.' };
    return unjudged('The cached shadow never updated.', 'Check that the camera sees an object with receiveShadow on.');
  }
  const records = readLines(context.text(log.records), loggedRecordSchema);
  const frames = readLines(context.text(log.frames), observedFrameSchema);
  // With a record missing, those after it would be blamed for faults that they do not have.
  for (const [file, { errors, rows }] of [[log.records, records] as const, [log.frames, frames] as const]) {
    if (errors.length === 0 && rows.length > 0) continue;
    const more = errors.length > 1 ? ` ${errors.length - 1} more lines are unreadable.` : '';
    return unjudged(
      `${file}, ${errors[0] ?? 'empty'}.${more}`,
      'Emit records as docs/reference/commit-log.md describes them.',
    );
  }
  const audit = auditLog(records.rows, frames.rows, log.unwatchedPasses);
  // Where truth could not be captured, the case has a problem of its own that says so.
  const traced = truth ?? truthPartSchema.safeParse(parts.truth).data ?? { samples: [] };
  // Where `truth` is a check of the run, its own verdict on those pixels settles the doubt.
  const faults = [...audit.faults, ...contradictions(audit, traced).filter(({ isInDoubt }) => truth || !isInDoubt)];
  return {
    ...measure(audit, plan.frames),
    findings: [
      ...findingsOf(faults, context),
      ...uselessCaches(audit, plan.frames).filter(
        ({ rule, light = '' }) => !context.waived(rule, [light, bareName(light)]),
      ),
    ],
    details: timelineOf(audit, faults, plan.frames),
  };
}

export const cacheCheck: Check<CachePart> = {
  id: 'cache',
  description: "Compares a shadow cache's commit log with the GPU passes that were seen, and measures reuse and debt.",
  schema: cachePartSchema,
  metrics: METRICS,
  rules: {
    ...INVARIANTS,
    'cache/starvation': { kind: 'cache', description: 'A map is owed work and gets none for too long.' },
    'cache/debt': { kind: 'cache', description: 'The cache stays too far behind its desired coverage.' },
    'cache/invalid-coverage': { kind: 'cache', description: 'Receivers too often find their map missing or invalid.' },
    'cache/no-reuse': {
      kind: 'cache',
      description: 'A cache is drawn anew on nearly every frame, at a cost in draws.',
    },
    'cache/unreadable': { kind: 'cache', description: 'The commit log is absent, or does not fit its schema.' },
  },
  judge,
};

// Lends the page of a case's `truth` to a search.
import { CaptureProblem } from '../../capture/step.ts';
import { type TuningPage, truthThen } from '../../capture/steps/tuning.ts';
import { VISIBLE_ERROR } from '../../checks/truth/metrics.ts';
import { judgeCase } from '../../judge/judge-case.ts';
import { NO_GATES, narrowedAway } from '../../model/config/gates.ts';
import type { CaseEvidence } from '../../model/evidence/case.ts';
import type { PlannedCase } from '../../model/evidence/manifest.ts';
import type { LiveScene } from '../../model/protocol/tune.ts';
import type { Change } from '../../model/result/change.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import { needsMeasuring, type Room, roomUnder } from '../../tune/room.ts';
import { type Alternative, Search } from '../../tune/search.ts';
import type { Judge, Samples } from '../../tune/trial.ts';
import { catalog } from '../catalog.ts';
import type { CaptureRound } from './capturer.ts';
import { writeAsStopped } from './early-answer.ts';
import { type Bench, trialsOf } from './trials.ts';

/** What a search leaves, however far it came. */
export interface Searched {
  search?: Search;
  scene?: LiveScene;
  alternatives: Alternative[];
  /** Those of a trial's samples, by file name. */
  pictures: WeakMap<Samples, Map<string, Uint8Array>>;
}

export const nothingSearched = (): Searched => ({ alternatives: [], pictures: new WeakMap() });

const ON_VISIBLE_ERROR = {
  label: 'Gated',
  metric: VISIBLE_ERROR,
  bound: 'max',
  unit: 'ratio',
  why: '',
  builtIn: true,
} as const;

function unread(): never {
  throw new Error('truth reads no file.');
}

function gatesOf({ manifest }: Bench, { configured }: PlannedCase) {
  const declared = configured ? manifest.gates : NO_GATES;
  return { ...declared, budgets: declared.budgets.flatMap((budget) => (budget.label === 'Gated' ? budget : [])) };
}

/** The scene is first measured only where a budget cannot be put in bytes without that. */
export async function roomOf(bench: Bench, priced: PlannedCase): Promise<Room> {
  const limits = gatesOf(bench, priced).budgets.filter((own) => own.bound === 'max' && !narrowedAway(own, priced.plan));
  const isMeasured = limits.some(needsMeasuring) && priced.plan.checks.length > 0;
  return roomUnder(limits, isMeasured ? (await trialsOf(bench, priced, { isPartial: true })([])).judged.numbers : {});
}

/**
 * A capture that fills `searched` as it goes.
 * @param earlier What the scene's module holds. Absent in a proof, which is searched further only if it fails.
 */
export function searchingRound(
  bench: Bench,
  planned: PlannedCase,
  searched: Searched,
  room: Room,
  earlier?: Change[],
): CaptureRound {
  const plan = { ...planned.plan, checks: ['truth' as const] };
  const { budgets, ...declared } = gatesOf(bench, planned);
  let environment: CaseEvidence['environment'] = null;
  const judge: Judge = (samples, limit) => {
    const gates = { ...declared, budgets: limit ? [...budgets, { ...ON_VISIBLE_ERROR, limit }] : budgets };
    const evidence = { plan, environment, notes: [], setup: {}, problems: [], parts: { truth: { samples } } };
    return judgeCase(
      { evidence, image: unread, text: unread, baseline: null, measurements: [], gates, capturedGates: gates },
      catalog,
    );
  };

  const truth = truthThen(async (page: TuningPage) => {
    searched.scene = page;
    // A topology that shadowcheck sets up is fitted anew in each frame, and has only its map's size to try.
    if (plan.topologyPlan.kind !== 'as-authored') return;
    if (!earlier && judge(page.samples).findings.every(({ verdict }) => verdict !== 'fail')) return;
    const search: Search = new Search({
      ...page,
      earlier: earlier ?? [],
      judge,
      ...room,
      async try(changes, moments) {
        page.progress(
          `trial ${search.trials}, best so far ${formatAmount(search.visibleError, 'ratio')} visibly wrong`,
        );
        const { pictures, samples } = await page.try(changes, moments);
        searched.pictures.set(samples, pictures);
        return samples;
      },
    });
    searched.search = search;
    try {
      await search.run();
      if (earlier) searched.alternatives = await search.alternatives();
    } catch (error) {
      // What a trial does to its page is no fault of the scene. A proof judges the best so far.
      if (!(error instanceof CaptureProblem)) throw error;
    }
  });
  const onEvidence = (own: PlannedCase, soFar: CaseEvidence): void => {
    ({ environment } = soFar);
    if (earlier) writeAsStopped(bench, own, soFar);
  };
  return { steps: { truth }, onEvidence, isPartial: Boolean(earlier) };
}

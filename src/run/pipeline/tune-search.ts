// Captures a scene as it ships, and searches its settings in the page of its `truth`.
import { CaptureProblem } from '../../capture/step.ts';
import { type TuningPage, truthThen } from '../../capture/steps/tuning.ts';
import { judgeCase } from '../../judge/judge-case.ts';
import { NO_GATES, narrowedAway } from '../../model/config/gates.ts';
import type { CaseEvidence } from '../../model/evidence/case.ts';
import type { PlannedCase } from '../../model/evidence/manifest.ts';
import type { Change } from '../../model/result/change.ts';
import type { Finding } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import type { Places } from '../../tune/paste-text.ts';
import { type Alternative, Search } from '../../tune/search.ts';
import type { Judge, Samples } from '../../tune/trial.ts';
import { catalog } from '../catalog.ts';
import { writeAsStopped } from './early-answer.ts';
import type { Bench } from './trials.ts';

/** What a search leaves, however far it came. */
export interface Searched {
  search?: Search;
  /** With the user's settings, the held-out views among them. */
  samples: Samples;
  findings: Finding[];
  mayMove?: boolean;
  alternatives: Alternative[];
  frameworks: Places['frameworks'];
  /** Those of a trial's samples, by file name. */
  pictures: WeakMap<Samples, Map<string, Uint8Array>>;
}

export const nothingSearched = (): Searched => ({
  samples: [],
  findings: [],
  alternatives: [],
  frameworks: {},
  pictures: new WeakMap(),
});

/** Leaves the evidence of `truth` in the case's folder, and fills `searched` as it goes. */
export async function searchInPage(
  bench: Bench,
  planned: PlannedCase,
  earlier: Change[],
  searched: Searched,
): Promise<void> {
  const { manifest, capturer } = bench;
  const plan = { ...planned.plan, checks: ['truth' as const] };
  const declared = planned.configured ? manifest.gates : NO_GATES;
  const budgets = declared.budgets.flatMap((budget) => (budget.label === 'Gated' ? budget : []));
  const limits = budgets.filter(
    (budget) => budget.metric === 'shadow.bytes' && budget.bound === 'max' && !narrowedAway(budget, plan),
  );
  const gates = { ...declared, budgets };
  let evidence: CaseEvidence | undefined;
  const unread = (): never => {
    throw new Error('truth reads no file.');
  };
  const judge: Judge = (samples) => {
    const own = {
      plan,
      environment: evidence?.environment ?? null,
      notes: [],
      setup: {},
      problems: [],
      parts: { truth: { samples } },
    };
    return judgeCase(
      { evidence: own, image: unread, text: unread, baseline: null, measurements: [], gates, capturedGates: gates },
      catalog,
    );
  };

  const step = truthThen(async (page: TuningPage) => {
    const { samples, frameworks, mayMove } = page;
    Object.assign(searched, { samples, frameworks, mayMove, findings: judge(samples).findings });
    // A topology that shadowcheck sets up is fitted anew in each frame, and has only its map's size to try.
    if (plan.topologyPlan.kind !== 'as-authored') return;
    const search: Search = new Search({
      ...page,
      earlier,
      judge,
      mostBytes: Math.min(...limits.map(({ limit }) => limit)),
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
      searched.alternatives = await search.alternatives();
    } catch (error) {
      // What a trial does to its page is no fault of the scene as it ships. The proof judges the best so far.
      if (!(error instanceof CaptureProblem)) throw error;
    }
  });
  const onEvidence = (_: PlannedCase, soFar: CaseEvidence): void => {
    evidence = soFar;
    writeAsStopped(bench, planned, soFar);
  };
  await capturer.capture(manifest, [{ ...planned, plan }], { step, onEvidence, isPartial: true });
}

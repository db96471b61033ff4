import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { withLastWords } from '../../capture/browser/last-words.ts';
import { guardMemory } from '../../capture/browser/memory-guard.ts';
import { BrowserPool } from '../../capture/browser/pool.ts';
import type { BrowserSession } from '../../capture/browser/session.ts';
import { type CaptureOptions, captureCase, ENDS_THE_CASE } from '../../capture/capture-case.ts';
import { freshPages, openSource } from '../../capture/fresh-pages.ts';
import { interruptible } from '../../capture/interruptible.ts';
import { checksForUsedPages, inSharingOrder } from '../../capture/page-sharing.ts';
import type { PageSource } from '../../capture/site.ts';
import type { Alone } from '../../capture/step.ts';
import type { CasePlan, CheckId } from '../../model/config/plan.ts';
import type { CaseEvidence } from '../../model/evidence/case.ts';
import { evidenceFolder, type Manifest, type PlannedCase } from '../../model/evidence/manifest.ts';
import type { Finding } from '../../model/result/finding.ts';
import { readEvidence, writeEvidence } from '../../store/evidence.ts';
import type { RunOptions } from '../options.ts';
import { parseMaxMemory, workersFor } from '../plan/flags.ts';
import { all } from './all.ts';
import { mergeEvidence } from './merge-evidence.ts';
import { RunProgress } from './run-progress.ts';
import { checksToCapture, inBatches, type Visit, visitsFor } from './schedule.ts';
import { Turns } from './turns.ts';

/** After these, a hung page or a dead GPU process could spoil the next case. */
const SPOILS_BROWSER = ['timeout', 'crash', 'device-lost'];

export interface CaptureRound extends Pick<CaptureOptions, 'steps'> {
  /** Hears of each file that a case imports or loads, before it is read. */
  onFile?(id: string, file: string): void;
  /** Hears of a case's evidence so far, whenever there is more to judge. */
  onEvidence?(planned: PlannedCase, evidence: CaseEvidence): void;
  /** The checks of a case whose evidence is on the disk and current. */
  captured?(id: string): CheckId[];
  /** Adds a round of the trace to the evidence on the disk, and captures nothing else. */
  isRepeat?: boolean;
  /** More of its cases is still to be captured. */
  isPartial?: boolean;
  /** Its pages are closed, the browsers stay warm, and the capture rejects with its reason. */
  outdated?: AbortSignal;
}

const hasEnded = (evidence: CaseEvidence | undefined): boolean =>
  evidence?.problems.some(({ kind }) => ENDS_THE_CASE.includes(kind)) ?? false;

/** Captures cases into a folder, with browsers that stay warm until `close`. */
export class Capturer {
  readonly #options: RunOptions;
  readonly #directory: string;
  readonly #maxMemoryBytes: number;
  readonly #pool: BrowserPool;
  readonly #turns = new Turns();
  readonly #progress: RunProgress;
  #visitsAsked = 0;

  constructor(options: RunOptions, directory: string) {
    this.#options = options;
    this.#directory = directory;
    this.#maxMemoryBytes = parseMaxMemory(options.maxMemory);
    const launch = { browser: options.browser, adapter: options.adapter ?? 'software' };
    this.#pool = new BrowserPool(launch, workersFor(options));
    this.#progress = new RunProgress(options.onProgress);
  }

  /** Calls for different cases may overlap. */
  async capture(manifest: Manifest, cases: PlannedCase[], round: CaptureRound = {}): Promise<void> {
    const { signal, workers } = this.#options;
    const sharing = { workers: this.#pool.size, sharesApps: workers !== undefined };
    const visitsOf = (planned: PlannedCase): Visit[] => {
      const known = round.captured?.(planned.plan.id) ?? [];
      const isWanted = (check: CheckId): boolean => (round.isRepeat ? check === 'trace' : !known.includes(check));
      return visitsFor(planned, checksToCapture(planned).filter(isWanted), sharing);
    };
    for (const planned of cases.filter(({ plan }) => !round.isRepeat && !round.captured?.(plan.id).length))
      rmSync(join(this.#directory, evidenceFolder(planned)), { recursive: true, force: true });
    const endProgress = this.#progress.begin(
      cases.map((planned) => ({ plan: planned.plan, visits: visitsOf(planned) })),
    );
    // Closing the browser is what makes a call that hangs in the page return.
    const abort = (): Promise<void> => this.close();
    signal?.addEventListener('abort', abort);
    try {
      for (const batch of inBatches(cases, sharing))
        await all(batch.map((planned) => this.#run(planned, visitsOf(planned), manifest, round)));
    } finally {
      endProgress();
      signal?.removeEventListener('abort', abort);
    }
  }

  /** A case's evidence waits on the disk, so that memory does not grow with the number of cases. */
  async #run(planned: PlannedCase, wanted: Visit[], manifest: Manifest, round: CaptureRound): Promise<void> {
    const { plan } = planned;
    const run = manifest.fingerprint;
    const hasBudgets = manifest.command === 'compare' || (planned.configured && manifest.gates.budgets.length > 0);
    const takeUsedPage = plan.source.kind === 'url' ? checksForUsedPages(hasBudgets) : [];
    const soFar: CaseEvidence[] = [];
    const directory = join(this.#directory, evidenceFolder(planned));
    mkdirSync(directory, { recursive: true });
    const earlier = readEvidence(directory, run)?.evidence;
    const isRepeat = earlier?.parts.trace !== undefined;
    /** The first visit that ended the case. Those before it still run, as they would with one worker. */
    let endedAt = hasEnded(earlier) ? -1 : wanted.length;
    let source: Promise<PageSource> | undefined;
    const lendSource = (): Promise<PageSource> =>
      (source ??= openSource(plan, (file) => round.onFile?.(plan.id, file)));

    const visit = async (index: number, session: BrowserSession, alone?: Alone): Promise<CaseEvidence[]> => {
      round.outdated?.throwIfAborted();
      if (index > endedAt) return [];
      const checks = inSharingOrder(wanted[index].checks);
      const onProgress = this.#progress.beginVisit(plan);
      const onOpened = (): void => this.#pool.endHeadStart();
      const onEvidence = (evidence: CaseEvidence): void => {
        if (!soFar.includes(evidence)) soFar.push(evidence);
        // What a page says as its browser is being closed is no evidence.
        if (!this.#options.signal?.aborted) round.onEvidence?.(planned, mergeEvidence(plan, soFar));
      };
      const options = {
        directory,
        checks,
        isRepeat,
        alone,
        onProgress,
        onOpened,
        takeUsedPage,
        onEvidence,
        steps: round.steps,
      };
      const evidence = await this.#visit(session, plan, lendSource, { ...options, outdated: round.outdated });
      if (hasEnded(evidence)) endedAt = Math.min(endedAt, index);
      return [evidence];
    };
    const inTurn = ({ priority, isAlone }: Visit, index: number): Promise<CaseEvidence[]> => {
      const rank = this.#visitsAsked++;
      return this.#pool.use(priority, (session) =>
        this.#turns.share(rank, (alone) =>
          isAlone ? alone(() => visit(index, session)) : visit(index, session, alone),
        ),
      );
    };
    const visits = await all(wanted.map(inTurn))
      .then((found) => found.flat())
      .finally(() =>
        source?.then(
          ({ close }) => close(),
          () => {},
        ),
      );
    // What ran beside a visit that ended the case may have met the same end, which is told once. Its findings stand.
    const ending = visits.find(hasEnded);
    const kept = visits.map((each) =>
      each === ending ? each : { ...each, problems: each.problems.filter(({ kind }) => !ENDS_THE_CASE.includes(kind)) },
    );
    writeEvidence(directory, run, mergeEvidence(plan, earlier ? [earlier, ...kept] : kept));
    this.#progress.endCase(plan, kept, round.isPartial);
  }

  async #visit(
    session: BrowserSession,
    plan: CasePlan,
    lendSource: () => Promise<PageSource>,
    options: CaptureOptions & Pick<CaptureRound, 'outdated'>,
  ): Promise<CaseEvidence> {
    const { signal } = this.#options;
    signal?.throwIfAborted();
    // A file is bundled while the browser starts. An app's server is not started for a browser that may not be there.
    if (plan.source.kind !== 'url') lendSource().catch(() => {});
    const browser = await session.browser();
    signal?.throwIfAborted();
    const { killedFor, end } = await guardMemory(browser, this.#maxMemoryBytes);
    const connect = async () => interruptible(await freshPages(browser, plan, lendSource()), options.outdated);
    const evidence = await captureCase(connect, plan, { ...options, killedFor }).finally(end);
    signal?.throwIfAborted();
    options.outdated?.throwIfAborted();
    evidence.problems = evidence.problems.map((problem) => withLastWords(problem, browser));
    if (killedFor() || evidence.problems.some(({ kind }) => SPOILS_BROWSER.includes(kind))) await session.close();
    const { checks = plan.checks } = options;
    const outgrown = evidence.problems.find(({ kind }) => kind === 'memory')?.check;
    const hasProblem = (check: CheckId): boolean => evidence.problems.some((problem) => problem.check === check);
    const left = outgrown ? checks.filter((check) => !(check in evidence.parts) && !hasProblem(check)) : [];
    if (left.length === 0) return evidence;
    return mergeEvidence(plan, [evidence, await this.#visit(session, plan, lendSource, { ...options, checks: left })]);
  }

  /** Tells the run's listener of a fault that is certain before its case has ended. */
  announce(plan: CasePlan, finding: Finding): void {
    this.#progress.found(plan, finding);
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}

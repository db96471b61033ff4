import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { guardMemory } from '../../capture/browser/memory-guard.ts';
import { BrowserPool } from '../../capture/browser/pool.ts';
import type { BrowserSession } from '../../capture/browser/session.ts';
import { type CaptureOptions, captureCase, ENDS_THE_CASE } from '../../capture/capture-case.ts';
import { freshPages, openSource } from '../../capture/fresh-pages.ts';
import type { PageSource } from '../../capture/site.ts';
import type { CasePlan, CheckId } from '../../model/config/plan.ts';
import type { CaseEvidence } from '../../model/evidence/case.ts';
import { evidenceFolder, type Manifest, type PlannedCase } from '../../model/evidence/manifest.ts';
import { readEvidence, writeEvidence } from '../../store/evidence.ts';
import type { RunOptions } from '../options.ts';
import { parseMaxMemory, workersFor } from '../plan/flags.ts';
import { mergeEvidence } from './merge-evidence.ts';
import { RunProgress } from './run-progress.ts';
import { type CaptureJob, schedule } from './schedule.ts';

/** After these, a hung page or a dead GPU process could spoil the next case. */
const SPOILS_BROWSER = ['timeout', 'crash', 'device-lost'];

export interface CaptureRound {
  /** Hears of each file that a case imports or loads, before it is read. */
  onFile?(id: string, file: string): void;
  /** The checks of a case whose evidence is on the disk and current. */
  captured?(id: string): CheckId[];
  /** No further page is opened, the browsers stay warm, and the capture rejects with its reason. */
  outdated?: AbortSignal;
}

const hasEnded = (evidence: CaseEvidence | undefined): boolean =>
  evidence?.problems.some(({ kind }) => ENDS_THE_CASE.includes(kind)) ?? false;

/** Nothing is left running when it rejects. */
async function all<Result>(work: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** Captures cases into a folder, with browsers that stay warm until `close`. */
export class Capturer {
  readonly #options: RunOptions;
  readonly #directory: string;
  readonly #maxMemoryBytes: number;
  readonly #pool: BrowserPool;

  constructor(options: RunOptions, directory: string) {
    this.#options = options;
    this.#directory = directory;
    this.#maxMemoryBytes = parseMaxMemory(options.maxMemory);
    const launch = { browser: options.browser, adapter: options.adapter ?? 'software' };
    this.#pool = new BrowserPool(launch, workersFor(options));
  }

  async capture(manifest: Manifest, cases: PlannedCase[], round: CaptureRound = {}): Promise<void> {
    const { signal, onProgress, workers } = this.#options;
    const sharing = { workers: this.#pool.size, sharesApps: workers !== undefined };
    const phases = schedule(manifest.command, cases, sharing).map((jobs) =>
      jobs.map(({ planned, visits }) => {
        const known = round.captured?.(planned.plan.id) ?? [];
        const rest = visits.map((checks) => checks.filter((check) => !known.includes(check)));
        return { planned, visits: rest.filter(({ length }) => length > 0) };
      }),
    );
    const progress = new RunProgress(phases.flat(), onProgress);
    for (const planned of cases.filter(({ plan }) => !round.captured?.(plan.id).length))
      rmSync(join(this.#directory, evidenceFolder(planned)), { recursive: true, force: true });
    // Closing the browser is what makes a call that hangs in the page return.
    const abort = (): Promise<void> => this.close();
    signal?.addEventListener('abort', abort);
    try {
      for (const jobs of phases) await all(jobs.map((job) => this.#run(job, manifest.fingerprint, round, progress)));
    } finally {
      signal?.removeEventListener('abort', abort);
    }
  }

  /** Between jobs a case's evidence waits on the disk, so that memory does not grow with the number of cases. */
  async #run(job: CaptureJob, run: string, round: CaptureRound, progress: RunProgress): Promise<void> {
    const { plan } = job.planned;
    const directory = join(this.#directory, evidenceFolder(job.planned));
    mkdirSync(directory, { recursive: true });
    const earlier = readEvidence(directory, run)?.evidence;
    const isRepeat = earlier?.parts.trace !== undefined;
    let isOver = hasEnded(earlier);
    let source: Promise<PageSource> | undefined;
    const lendSource = (): Promise<PageSource> =>
      (source ??= openSource(plan, (file) => round.onFile?.(plan.id, file)));

    const visit = async (checks: CheckId[], session: BrowserSession): Promise<CaseEvidence[]> => {
      round.outdated?.throwIfAborted();
      if (isOver) return [];
      const onProgress = progress.beginVisit(plan);
      const evidence = await this.#visit(session, plan, lendSource, { directory, checks, isRepeat, onProgress });
      isOver ||= hasEnded(evidence);
      return [evidence];
    };
    const visits = await all(job.visits.map((checks) => this.#pool.use((session) => visit(checks, session))))
      .then((found) => found.flat())
      .finally(() =>
        source?.then(
          ({ close }) => close(),
          () => {},
        ),
      );
    // What ran beside a visit that ended the case would not have run after it, and must not change the verdict.
    const kept = visits.slice(0, visits.findIndex(hasEnded) + 1 || undefined);
    writeEvidence(directory, run, mergeEvidence(plan, earlier ? [earlier, ...kept] : kept));
    progress.endJob(plan, kept);
  }

  async #visit(
    session: BrowserSession,
    plan: CasePlan,
    lendSource: () => Promise<PageSource>,
    options: CaptureOptions,
  ): Promise<CaseEvidence> {
    const { signal } = this.#options;
    signal?.throwIfAborted();
    // A file is bundled while the browser starts. An app's server is not started for a browser that may not be there.
    if (plan.source.kind !== 'url') lendSource().catch(() => {});
    const browser = await session.browser();
    signal?.throwIfAborted();
    const endGuard = await guardMemory(browser, this.#maxMemoryBytes);
    const evidence = await captureCase(() => freshPages(browser, plan, lendSource()), plan, options).finally(endGuard);
    const outOfMemory = endGuard();
    // The crash that capture saw was the guard's doing.
    if (outOfMemory) evidence.problems = [outOfMemory];
    signal?.throwIfAborted();
    if (outOfMemory || evidence.problems.some(({ kind }) => SPOILS_BROWSER.includes(kind))) await session.close();
    return evidence;
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}

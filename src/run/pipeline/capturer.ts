import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { guardMemory } from '../../capture/browser/memory-guard.ts';
import { BrowserSession } from '../../capture/browser/session.ts';
import { captureCase, ENDS_THE_CASE } from '../../capture/capture-case.ts';
import { freshPages } from '../../capture/fresh-pages.ts';
import type { CaseEvidence, Problem } from '../../model/evidence/case.ts';
import { evidenceFolder, type Manifest, type PlannedCase } from '../../model/evidence/manifest.ts';
import { readEvidence, writeEvidence } from '../../store/evidence.ts';
import { redactor } from '../../store/privacy/redact.ts';
import type { RunOptions } from '../options.ts';
import { parseMaxMemory, parseWorkers } from '../plan/flags.ts';
import { mergeEvidence } from './merge-evidence.ts';
import { type CaptureJob, schedule } from './schedule.ts';

/** After these, a hung page or a dead GPU process could spoil the next case. */
const SPOILS_BROWSER = ['timeout', 'crash', 'device-lost'];
const PRINTED_CHARACTERS = 800;

/** Captures cases into a folder, with browsers that stay warm until `close`. */
export class Capturer {
  readonly #options: RunOptions;
  readonly #directory: string;
  readonly #maxMemoryBytes: number;
  readonly #sessions: BrowserSession[];

  constructor(options: RunOptions, directory: string) {
    this.#options = options;
    this.#directory = directory;
    this.#maxMemoryBytes = parseMaxMemory(options.maxMemory);
    const launch = { browser: options.browser, adapter: options.adapter ?? 'software' };
    this.#sessions = Array.from({ length: parseWorkers(options.workers) }, () => new BrowserSession(launch));
  }

  /** `onFile` hears of each file that a case imports or loads, before it is read. */
  async capture(manifest: Manifest, cases: PlannedCase[], onFile?: (id: string, file: string) => void): Promise<void> {
    const { signal, onProgress } = this.#options;
    const { parallel, alone } = schedule(manifest.command, cases, this.#sessions.length);
    const total = parallel.length + alone.length;
    let done = 0;

    const work = async (session: BrowserSession, queue: CaptureJob[]): Promise<void> => {
      for (let job = queue.shift(); job; job = queue.shift()) {
        const { id } = job.planned.plan;
        const problems = await this.#visit(session, job, manifest.fingerprint, {
          onProgress: (step, detail) => onProgress?.({ done, total, case: id, step, ...(detail && { detail }) }),
          onFile: (file) => onFile?.(id, file),
        });
        const printed = problems.find((problem) => problem.printed)?.printed;
        const end = printed && redactor(job.planned.plan)(printed).slice(-PRINTED_CHARACTERS);
        onProgress?.({ done: ++done, total, case: id, step: null, ...(end && { printed: end }) });
      }
    };

    for (const planned of cases)
      rmSync(join(this.#directory, evidenceFolder(planned)), { recursive: true, force: true });
    // Closing the browser is what makes a call that hangs in the page return.
    const abort = (): Promise<void> => this.close();
    signal?.addEventListener('abort', abort);
    try {
      const outcomes = await Promise.allSettled(this.#sessions.map((session) => work(session, parallel)));
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
      await work(this.#sessions[0], alone);
    } finally {
      signal?.removeEventListener('abort', abort);
    }
  }

  /** Between visits a case's evidence waits on the disk, so that memory does not grow with the number of cases. */
  async #visit(
    session: BrowserSession,
    { planned, checks }: CaptureJob,
    run: string,
    { onProgress, onFile }: { onProgress(step: string, detail?: string): void; onFile(file: string): void },
  ): Promise<Problem[]> {
    const { signal } = this.#options;
    const directory = join(this.#directory, evidenceFolder(planned));
    mkdirSync(directory, { recursive: true });
    const earlier: CaseEvidence | undefined = readEvidence(directory, run)?.evidence;
    if (earlier?.problems.some(({ kind }) => ENDS_THE_CASE.includes(kind))) return [];

    signal?.throwIfAborted();
    onProgress('starting');
    const browser = await session.browser();
    signal?.throwIfAborted();
    const isRepeat = earlier?.parts.trace !== undefined;
    const connect = () => freshPages(browser, planned.plan, onFile);
    const endGuard = await guardMemory(browser, this.#maxMemoryBytes);
    const evidence = await captureCase(connect, planned.plan, { directory, checks, isRepeat, onProgress }).finally(
      endGuard,
    );
    const outOfMemory = endGuard();
    // The crash that capture saw was the guard's doing.
    if (outOfMemory) evidence.problems = [outOfMemory];
    signal?.throwIfAborted();
    writeEvidence(directory, run, mergeEvidence(planned.plan, earlier ? [earlier, evidence] : [evidence]));
    if (outOfMemory || evidence.problems.some(({ kind }) => SPOILS_BROWSER.includes(kind))) await session.close();
    return evidence.problems;
  }

  async close(): Promise<void> {
    await Promise.all(this.#sessions.map((session) => session.close()));
  }
}

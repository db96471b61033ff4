import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { dirname, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { watch } from 'chokidar';
import { isUsersFile } from '../../capture/bundle/packages.ts';
import type { CheckId } from '../../model/config/plan.ts';
import { UsageError } from '../../model/errors.ts';
import { casesOfShards, type Manifest, type PlannedCase } from '../../model/evidence/manifest.ts';
import type { Report } from '../../model/result/report.ts';
import { caseSummaries } from '../../report/terminal/summary.ts';
import { findConfig } from '../../run/config/read.ts';
import type { RunOptions } from '../../run/options.ts';
import { Capturer } from '../../run/pipeline/capturer.ts';
import { conclude } from '../../run/pipeline/conclude.ts';
import { capturedRun, prepareRun } from '../../run/pipeline/run.ts';
import { shownPath } from '../../store/input-file.ts';
import { withScratch } from '../../store/scratch.ts';
import { reportFailure } from '../failure.ts';
import { present, withProgress } from '../present.ts';

/** "Save all" is several files. */
const SETTLE_MS = 150;

/**
 * A save is most often an answer to the last verdict, so the checks that had failed go first. Most faults of `truth`
 * show in a still, and that is also the first look where nothing had failed.
 */
function firstLookAt({ plan, ...planned }: PlannedCase, last: Report): PlannedCase {
  const { checks: judged = [], findings = [] } = last.cases.find(({ id }) => id === plan.id) ?? {};
  const failed = plan.checks.filter((check) => judged.some(({ id, verdict }) => id === check && verdict === 'fail'));
  const checks = failed.length > 0 ? failed : plan.checks;
  const isStill = checks.includes('truth') && findings.every(({ kind }) => kind !== 'stale');
  return { ...planned, plan: isStill ? { ...plan, checks: ['truth'], frames: 1 } : { ...plan, checks } };
}

/** The evidence of a watch, kept between rounds so that only what a save affects is captured again. */
class Watch {
  readonly #options: RunOptions;
  readonly #directory: string;
  readonly #capturer: Capturer;
  readonly #watched = new Set<string>();
  readonly #changed = new Set<string>();
  readonly #clearProgress: () => void;
  /** Aborts at the first save since the round began. */
  #saved = new AbortController();
  #last?: Report;
  readonly #watcher = watch([], { ignoreInitial: true, ignored: (path) => !this.#watched.has(resolve(path)) })
    .on('all', (_, path) => {
      this.#changed.add(path);
      this.#saved.abort();
    })
    .on('error', reportFailure);
  readonly #fingerprint = randomUUID();
  /** By case id: the plan whose evidence is on the disk and current, and the files that it came from. */
  readonly #captured = new Map<string, { plan: string; files?: Set<string> }>();

  constructor(options: RunOptions, directory: string, clearProgress: () => void) {
    this.#clearProgress = clearProgress;
    this.#options = options;
    this.#directory = directory;
    this.#capturer = new Capturer(options, directory);
  }

  /** Its folder too, so that a file which is deleted and written again is still seen. */
  #watch(file: string): void {
    if (this.#watched.has(file)) return;
    this.#watched.add(file).add(dirname(file));
    this.#watcher.add([dirname(file), file]);
  }

  async #round(): Promise<void> {
    const manifest = { ...(await prepareRun('run', this.#options)), fingerprint: this.#fingerprint };
    const outdated = ({ plan }: PlannedCase): boolean => this.#captured.get(plan.id)?.plan !== JSON.stringify(plan);
    const affected = casesOfShards(manifest).filter(outdated);
    // From here on their evidence is that of this round, which may be cut short.
    for (const { plan } of affected) this.#captured.delete(plan.id);
    const files = new Map(affected.map(({ plan }) => [plan.id, new Set<string>()]));
    const onFile = (id: string, file: string): void => {
      if (!isUsersFile(file)) return;
      files.get(id)?.add(file);
      this.#watch(file);
    };
    const last = this.#last;
    const early = last ? affected.map((planned) => firstLookAt(planned, last)) : affected;
    if (!isDeepStrictEqual(early, affected)) {
      await this.#capturer.capture(manifest, early, { onFile });
      await this.#showEarly({ ...manifest, cases: early });
      const whole = early.filter(({ plan }, index) => plan.frames === affected[index].plan.frames);
      const captured = (id: string): CheckId[] => whole.find(({ plan }) => plan.id === id)?.plan.checks ?? [];
      await this.#capturer.capture(manifest, affected, { onFile, captured, outdated: this.#saved.signal });
    } else {
      await this.#capturer.capture(manifest, affected, { onFile });
    }
    for (const { plan } of affected)
      this.#captured.set(plan.id, { plan: JSON.stringify(plan), files: files.get(plan.id) });
    this.#last = await conclude(capturedRun(manifest, this.#directory), this.#options);
    this.#clearProgress();
    await present(this.#last, this.#options);
  }

  async #showEarly(manifest: Manifest): Promise<void> {
    // The output folder keeps the last whole verdict.
    const out = join(this.#directory, 'so-far');
    const report = await conclude(capturedRun(manifest, this.#directory), { ...this.#options, out });
    const checks = new Set(
      manifest.cases.flatMap(({ plan }) =>
        plan.checks.map((check) => (plan.frames === 1 ? `${check} in the first frame` : check)),
      ),
    );
    this.#clearProgress();
    console.log(`So far, of ${[...checks].join(', ')}:\n${caseSummaries(report, shownPath(out))}\n`);
  }

  /** Ends only by throwing: on a signal, or when the first round cannot even be planned. */
  async run(): Promise<never> {
    const { signal, config } = this.#options;
    try {
      const configFile = findConfig(config);
      if (configFile) this.#watch(configFile);
      await this.#round();
      for (;;) {
        if (this.#changed.size === 0) {
          console.log('\nWatching for changes. Ctrl-C ends it.');
          await once(this.#watcher, 'all', { signal });
        }
        await setTimeout(SETTLE_MS, undefined, { signal });
        const changed = [...this.#changed];
        this.#changed.clear();
        this.#saved = new AbortController();
        for (const [id, { files }] of this.#captured)
          if (changed.some((file) => files?.has(file))) this.#captured.delete(id);
        await this.#round().catch(
          (error) => signal?.aborted || error === this.#saved.signal.reason || reportFailure(error),
        );
        signal?.throwIfAborted();
      }
    } finally {
      await this.#watcher.close();
      await this.#capturer.close();
    }
  }
}

export function watchCommand(options: RunOptions): Promise<number> {
  if (options.shard !== undefined) throw new UsageError('--watch cannot use --shard. Name the scenes to watch.');
  return withProgress(options, (shown, clear) => withScratch((directory) => new Watch(shown, directory, clear).run()));
}

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { dirname, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { watch } from 'chokidar';
import { isUsersFile } from '../../capture/bundle/packages.ts';
import { UsageError } from '../../model/errors.ts';
import { casesOfShards, type PlannedCase } from '../../model/evidence/manifest.ts';
import { findConfig } from '../../run/config/read.ts';
import type { RunOptions } from '../../run/options.ts';
import { Capturer } from '../../run/pipeline/capturer.ts';
import { conclude } from '../../run/pipeline/conclude.ts';
import { capturedRun, prepareRun } from '../../run/pipeline/run.ts';
import { withScratch } from '../../store/scratch.ts';
import { reportFailure } from '../failure.ts';
import { present, withProgress } from '../present.ts';

/** "Save all" is several files. */
const SETTLE_MS = 150;

/** The evidence of a watch, kept between rounds so that only what a save affects is captured again. */
class Watch {
  readonly #options: RunOptions;
  readonly #directory: string;
  readonly #capturer: Capturer;
  readonly #watched = new Set<string>();
  readonly #changed = new Set<string>();
  readonly #watcher = watch([], { ignoreInitial: true, ignored: (path) => !this.#watched.has(resolve(path)) })
    .on('all', (_, path) => this.#changed.add(path))
    .on('error', reportFailure);
  readonly #fingerprint = randomUUID();
  /** By case id: the plan whose evidence is on the disk and current, and the files that it came from. */
  readonly #captured = new Map<string, { plan: string; files?: Set<string> }>();

  constructor(options: RunOptions, directory: string) {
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
    const files = new Map(affected.map(({ plan }) => [plan.id, new Set<string>()]));
    await this.#capturer.capture(manifest, affected, (id, file) => {
      if (!isUsersFile(file)) return;
      files.get(id)?.add(file);
      this.#watch(file);
    });
    for (const { plan } of affected)
      this.#captured.set(plan.id, { plan: JSON.stringify(plan), files: files.get(plan.id) });
    await present(await conclude(capturedRun(manifest, this.#directory), this.#options), this.#options);
  }

  /** Ends only by throwing: on a signal, or when the first round cannot even be planned. */
  async run(): Promise<never> {
    const { signal, config } = this.#options;
    try {
      const configFile = findConfig(config);
      if (configFile) this.#watch(configFile);
      await this.#round();
      for (;;) {
        console.log('\nWatching for changes. Ctrl-C ends it.');
        if (this.#changed.size === 0) await once(this.#watcher, 'all', { signal });
        await setTimeout(SETTLE_MS, undefined, { signal });
        const changed = [...this.#changed];
        this.#changed.clear();
        for (const [id, { files }] of this.#captured)
          if (changed.some((file) => files?.has(file))) this.#captured.delete(id);
        await this.#round().catch((error) => signal?.aborted || reportFailure(error));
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
  return withProgress(options, (shown) => withScratch((directory) => new Watch(shown, directory).run()));
}

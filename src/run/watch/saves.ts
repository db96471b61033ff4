import { dirname, resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { watch } from 'chokidar';
import { isUsersFile } from '../../capture/bundle/packages.ts';

/** "Save all" is several files, and a dev server tells of each a moment later. */
const SETTLE_MS = 100;

/** What has changed: the files that are watched, and whatever else is `add`ed. */
export class Saves {
  readonly #watched = new Set<string>();
  readonly #changed = new Set<string>();
  readonly #watcher = watch([], { ignoreInitial: true, ignored: (path) => !this.#watched.has(resolve(path)) });
  #next = new AbortController();

  constructor(onError: (error: unknown) => void) {
    this.#watcher.on('all', (_, path) => this.add(path)).on('error', onError);
  }

  /** Aborts at the first change that has not been taken. */
  get next(): AbortSignal {
    return this.#next.signal;
  }

  /** Its folder too, so that a file which is deleted and written again is still seen. */
  watch(file: string): void {
    if (this.#watched.has(file) || !isUsersFile(file)) return;
    this.#watched.add(file).add(dirname(file));
    this.#watcher.add([dirname(file), file]);
  }

  add(changed: string): void {
    this.#changed.add(changed);
    this.#next.abort();
  }

  async take(signal?: AbortSignal): Promise<string[]> {
    await pause(SETTLE_MS, undefined, { signal });
    const changed = [...this.#changed];
    this.#changed.clear();
    this.#next = new AbortController();
    return changed;
  }

  close(): Promise<void> {
    return this.#watcher.close();
  }
}

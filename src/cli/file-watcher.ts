import { EventEmitter, once } from 'node:events';
import { existsSync, type FSWatcher, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

/** An editor's save is several events, and "save all" several files. */
const SETTLE_MS = 150;

/** Collects changes to some files. It watches their folders, because many editors save by replacing the file. */
export class FileWatcher {
  readonly #files = new Set<string>();
  readonly #folders = new Map<string, FSWatcher>();
  readonly #changed = new Set<string>();
  readonly #events = new EventEmitter();

  add(files: string[]): void {
    for (const file of files) {
      this.#files.add(file);
      const folder = dirname(file);
      if (this.#folders.has(folder) || !existsSync(folder)) continue;
      const watcher = watch(folder, (_, name) => this.#notice(join(folder, name ?? '')));
      this.#folders.set(
        folder,
        watcher.on('error', () => this.#folders.delete(folder)),
      );
    }
  }

  #notice(file: string): void {
    if (!this.#files.has(file)) return;
    this.#changed.add(file);
    this.#events.emit('change');
  }

  /** The files that have changed since the last call; waits until there is one. */
  async changes(signal?: AbortSignal): Promise<string[]> {
    if (this.#changed.size === 0) await once(this.#events, 'change', { signal });
    await setTimeout(SETTLE_MS, undefined, { signal });
    const changed = [...this.#changed];
    this.#changed.clear();
    return changed;
  }

  close(): void {
    for (const watcher of this.#folders.values()) watcher.close();
  }
}

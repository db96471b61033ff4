import type { LaunchOptions } from './launch.ts';
import { BrowserSession } from './session.ts';

/** Browsers that each serve one caller at a time. One is started only when all that run are busy. */
export class BrowserPool {
  readonly size: number;
  readonly #all: BrowserSession[];
  readonly #idle: BrowserSession[];
  readonly #waiting: { priority: number; serve(session: BrowserSession): void }[] = [];

  constructor(options: LaunchOptions, size: number) {
    this.size = size;
    this.#all = Array.from({ length: size }, () => new BrowserSession(options));
    this.#idle = [...this.#all];
  }

  /** The lowest `priority` is served first, and equals in order. */
  async use<Result>(priority: number, work: (session: BrowserSession) => Promise<Result>): Promise<Result> {
    const session = await new Promise<BrowserSession>((serve) => {
      this.#waiting.push({ priority, serve });
      // Those that ask at one time are weighed against each other.
      queueMicrotask(() => this.#serve());
    });
    try {
      return await work(session);
    } finally {
      this.#idle.push(session);
      this.#serve();
    }
  }

  #serve(): void {
    this.#waiting.sort((a, b) => a.priority - b.priority);
    for (const { serve } of this.#waiting.splice(0, this.#idle.length)) serve(this.#idle.pop() as BrowserSession);
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((session) => session.close()));
  }
}

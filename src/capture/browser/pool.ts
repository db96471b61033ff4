import type { LaunchOptions } from './launch.ts';
import { BrowserSession } from './session.ts';

/** Browsers that each serve one caller at a time. One is started only when all that run are busy. */
export class BrowserPool {
  readonly size: number;
  readonly #all: BrowserSession[];
  readonly #idle: BrowserSession[];
  readonly #waiting: { priority: number; serve(session: BrowserSession): void }[] = [];

  /** Browsers that start on one card at once wait for each other. So the first, which has the most to do, starts alone. */
  #hasHeadStart: boolean;

  constructor(options: LaunchOptions, size: number) {
    this.#hasHeadStart = options.adapter === 'hardware';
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
      this.endHeadStart();
    }
  }

  /** Call it once a page has its device. */
  endHeadStart(): void {
    this.#hasHeadStart = false;
    this.#serve();
  }

  #serve(): void {
    this.#waiting.sort((a, b) => a.priority - b.priority);
    const free = this.#idle.length - (this.#hasHeadStart ? this.size - 1 : 0);
    for (const { serve } of this.#waiting.splice(0, free)) serve(this.#idle.pop() as BrowserSession);
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((session) => session.close()));
  }
}

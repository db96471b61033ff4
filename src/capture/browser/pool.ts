import type { LaunchOptions } from './launch.ts';
import { BrowserSession } from './session.ts';

/** Browsers that each serve one caller at a time. One is started only when all that run are busy. */
export class BrowserPool {
  readonly size: number;
  readonly #all: BrowserSession[];
  readonly #idle: BrowserSession[];
  readonly #waiting: ((session: BrowserSession) => void)[] = [];

  constructor(options: LaunchOptions, size: number) {
    this.size = size;
    this.#all = Array.from({ length: size }, () => new BrowserSession(options));
    this.#idle = [...this.#all];
  }

  /** Callers are served in order. */
  async use<Result>(work: (session: BrowserSession) => Promise<Result>): Promise<Result> {
    const session = this.#idle.pop() ?? (await new Promise<BrowserSession>((resolve) => this.#waiting.push(resolve)));
    try {
      return await work(session);
    } finally {
      const next = this.#waiting.shift();
      if (next) next(session);
      else this.#idle.push(session);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((session) => session.close()));
  }
}

import { LONGEST_LOAD_MS } from './app.ts';

/** A server that takes this long to answer may be holding the request until it has news. */
const HELD_MS = 1000;
/** A quicker answer counts as this long, so that a tight loop is known after the same number of turns on any machine. */
const LEAST_TURN_MS = 50;

/** Without the query, and without a part that is only a number. */
const pathOf = (url: string): string => url.replace(/[?#].*/, '').replace(/\/\d+(?=\/|$)/g, '/');

/** Tells the requests that an app keeps making for news, and that its scene does not wait for, by the earlier ones. */
export class LongPolls {
  private readonly held: string[] = [];
  /** By path: the requests that each began after the one before had ended. A loader's go side by side, and end. */
  private readonly chains = new Map<string, { totalMs: number; endMs: number }>();

  noteAnswer(url: string, startMs: number, endMs: number): void {
    if (endMs - startMs > HELD_MS) this.held.push(url);
    const { totalMs, endMs: lastMs } = this.chains.get(pathOf(url)) ?? { totalMs: 0, endMs: startMs };
    if (startMs >= lastMs)
      this.chains.set(pathOf(url), { totalMs: totalMs + Math.max(LEAST_TURN_MS, endMs - startMs), endMs });
  }

  /** One slow answer from a path, as of GraphQL, says nothing of another question to it. */
  includes(url: string, method: string): boolean {
    const alike = this.held.filter((each) => pathOf(each) === pathOf(url));
    const isEndless = (this.chains.get(pathOf(url))?.totalMs ?? 0) > LONGEST_LOAD_MS;
    return isEndless || alike.length > 1 || (method === 'GET' && alike.includes(url));
  }
}

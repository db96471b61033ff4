/** A server that takes this long to answer may be holding the request until it has news. */
const HELD_MS = 1000;

const pathOf = (url: string): string => url.replace(/[?#].*/, '');

/** Tells the requests that an app keeps open for news, and that its scene does not wait for, by the earlier ones. */
export class LongPolls {
  private readonly held: string[] = [];

  noteAnswer(url: string, waitedMs: number): void {
    if (waitedMs > HELD_MS) this.held.push(url);
  }

  /** One slow answer from a path, as of GraphQL, says nothing of another question to it. */
  includes(url: string, method: string): boolean {
    const alike = this.held.filter((each) => pathOf(each) === pathOf(url));
    return alike.length > 1 || (method === 'GET' && alike.includes(url));
  }
}

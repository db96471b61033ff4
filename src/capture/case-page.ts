import type { CheckId } from '../model/config/plan.ts';
import type { ProbeNeeds } from '../model/protocol/probe.ts';
import { forSharing, leavesPageUsable } from './page-sharing.ts';
import type { PageSession } from './session.ts';

/** The one page that a case has open in a browser, and whether the next check may have it. */
export class CasePage {
  session?: PageSession;
  /** Whether the check under way was not the first in it. */
  isReused = false;
  /** What the last check left. One that found nothing to do has left its page as good as new. */
  private left?: 'used' | 'new';
  private readonly takeUsedPage: CheckId[];

  constructor(takeUsedPage: CheckId[]) {
    this.takeUsedPage = takeUsedPage;
  }

  get isHandedOn(): boolean {
    return this.left !== undefined;
  }

  /** The page for a check, after which come the `later` ones. `make` gives one that has yet to be opened. */
  async take(
    check: CheckId,
    later: CheckId[],
    needs: ProbeNeeds,
    make: (needs: ProbeNeeds) => PageSession,
  ): Promise<PageSession> {
    const mayReuse = this.left === 'new' || (this.left === 'used' && this.takeUsedPage.includes(check));
    this.left = undefined;
    this.isReused = mayReuse && (await this.session?.reopen(needs)) === true;
    if (this.session && this.isReused) return this.session;
    await this.close();
    const session = make(this.isWantedAfter(check, later) ? forSharing(needs, later) : needs);
    this.session = session;
    await session.open();
    return session;
  }

  /** Keeps the page open if a later check may use it. */
  handOn(check: CheckId, later: CheckId[], as: 'used' | 'new'): void {
    if (this.isWantedAfter(check, later)) this.left = as;
  }

  async close(): Promise<void> {
    const { session } = this;
    [this.session, this.left, this.isReused] = [undefined, undefined, false];
    await session?.close();
  }

  isWantedAfter(check: CheckId, later: CheckId[]): boolean {
    return leavesPageUsable(check) && later.some((next) => this.takeUsedPage.includes(next));
  }
}

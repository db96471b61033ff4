import { CHECK_IDS, type CheckId } from '../model/config/plan.ts';
import type { ProbeNeeds } from '../model/protocol/probe.ts';

/**
 * `truth` finds most, and judges an app's first frames, so it comes first. `shimmer` needs every map as the app left it,
 * and the checks after it leave undrawn what they only count. `golden` has a page of its own.
 */
const ORDER: CheckId[] = ['truth', ...CHECK_IDS.filter((id) => id !== 'truth' && id !== 'golden'), 'golden'];

export function inSharingOrder(checks: CheckId[]): CheckId[] {
  const ordered = ORDER.filter((check) => checks.includes(check));
  // Any page tells whether there is a contact shadow, which spares most scenes a load for it.
  return ordered[0] === 'contact' ? [...ordered.slice(1), 'contact'] : ordered;
}

/** The checks that may go on in a page that another has used. Where a trace's numbers are held against budgets, it needs the first frames. */
export const checksForUsedPages = (hasBudgets: boolean): CheckId[] =>
  ORDER.filter((check) => leavesPageUsable(check) && !(hasBudgets && check === 'trace'));

/** The checks that leave their page fit for those. */
export const leavesPageUsable = (check: CheckId): boolean => !['golden', 'cache', 'presentation'].includes(check);

/** Those that can have the open page come first. Only `WebGLRenderer`'s passes can be timed in a used one. */
export function usedPageFirst(checks: CheckId[], takers: CheckId[], renderer: string | undefined): CheckId[] {
  const isTaker = (check: CheckId): boolean => takers.includes(check) && (check !== 'trace' || renderer === 'webgl');
  return [...checks.filter(isTaker), ...checks.filter((check) => !isTaker(check))];
}

/** What the later checks need must be there from the page's first script. */
export const forSharing = (needs: ProbeNeeds, later: CheckId[]): ProbeNeeds => ({
  ...needs,
  shared: true,
  stacks: later.includes('lifecycle'),
});

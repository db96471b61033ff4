import type { TopologyKind } from '../../model/config/plan.ts';
import type { Quantity } from '../../model/result/quantity.ts';
import type { CaseReport } from '../../model/result/report.ts';

export interface Contender extends Pick<CaseReport, 'topology' | 'kind' | 'verdict' | 'numbers' | 'findings'> {
  cost: Quantity | null;
}

export type Costed = Contender & { cost: Quantity };

export const CACHE_KINDS: TopologyKind[] = ['clipmap', 'cascade-atlas'];
export const STOCK_RIVALS: TopologyKind[] = ['single', 'csm', 'tile'];

export const valueIn = ({ numbers }: Pick<Contender, 'numbers'>, metric: string): number | null =>
  numbers[metric]?.value ?? null;

/** A scene's own node is a cache if it keeps a commit log. */
export const isCache = (contender: Contender): boolean =>
  CACHE_KINDS.includes(contender.kind) || valueIn(contender, 'cache.reuse') !== null;

export const isTraced = (rival: Pick<Contender, 'numbers'>): boolean => valueIn(rival, 'truth.errorRatio') !== null;

import { kindsWith } from '../../model/config/plan.ts';
import type { Quantity } from '../../model/result/quantity.ts';
import type { CaseReport } from '../../model/result/report.ts';

export interface Contender extends Pick<CaseReport, 'topology' | 'kind' | 'verdict' | 'numbers' | 'findings'> {
  cost: Quantity | null;
}

export type Costed = Contender & { cost: Quantity };

export const STOCK_RIVALS = kindsWith('rival');

export const valueIn = ({ numbers }: Pick<Contender, 'numbers'>, metric: string): number | null =>
  numbers[metric]?.value ?? null;

/** A scene's own node is a cache if it keeps a commit log. */
export const isCache = (contender: Contender): boolean =>
  kindsWith('cached').includes(contender.kind) || valueIn(contender, 'cache.reuse') !== null;

export const isTraced = (rival: Pick<Contender, 'numbers'>): boolean => valueIn(rival, 'truth.errorRatio') !== null;

import { formatAmount, roughly } from '../../model/result/format-amount.ts';

/** An amount under a title that says what is counted: it keeps `ms` or `MiB`, and drops `draws/frame`. */
export const bareAmount = (value: number | null, unit: string): string =>
  formatAmount(value, unit.includes('/') ? '' : unit);

/** The same in a comparison, where a time is the sum of round prices or of a coarse clock's steps. */
export const comparedAmount = (value: number | null, unit: string): string =>
  bareAmount(unit === 'ms' ? roughly(value) : value, unit);

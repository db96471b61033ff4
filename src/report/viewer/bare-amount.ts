import { formatAmount } from '../../model/result/format-amount.ts';

/** An amount under a title that says what is counted: it keeps `ms` or `MiB`, and drops `draws/frame`. */
export const bareAmount = (value: number | null, unit: string): string =>
  formatAmount(value, unit.includes('/') ? '' : unit);

const [USUAL_DIGITS, TYPED_DIGITS, MOST_DIGITS] = [2, 4, 12];
const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB'];

const rounded = (value: number, digits: number): number =>
  Math.abs(value) >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits));

/** For a figure that nobody typed, however round it happens to be. */
export const roughly = (value: number | null): number | null => value && rounded(value, USUAL_DIGITS);

/**
 * Two significant digits, and every digit of a whole part. A small number that somebody may have typed, such as a limit of
 * 16.67, stays as it is. It takes more digits where two would put it on the `limit`, or on its other side.
 */
export function formatNumber(value: number, limit?: number | null): string {
  const exact = rounded(value, MOST_DIGITS);
  const sideOf = (number: number): number => Math.sign(number - rounded(limit ?? 0, MOST_DIGITS));
  let digits = Math.abs(value) < 100 && rounded(value, TYPED_DIGITS) === exact ? TYPED_DIGITS : USUAL_DIGITS;
  while (digits < MOST_DIGITS && sideOf(exact) && sideOf(rounded(value, digits)) !== sideOf(exact)) digits++;
  const shown = rounded(value, digits);
  return Math.abs(shown) >= 1000 ? shown.toLocaleString('en-US') : String(shown);
}

/**
 * A value as a person would write it: `32 MiB`, `0.066%`, `6,858 draws/frame`, or `unavailable` for null. Give the
 * `limit` that it stands beside, if any.
 */
export function formatAmount(value: number | null, unit: string, limit?: number | null): string {
  if (value === null) return 'unavailable';
  if (unit === 'ratio') return `${formatNumber(value * 100, (limit ?? 1) * 100)}%`;
  if (unit === 'bytes' || unit === 'B') {
    const step = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log2(Math.max(1, Math.abs(value))) / 10));
    return `${formatNumber(value / 1024 ** step, limit && limit / 1024 ** step)} ${BYTE_UNITS[step]}`;
  }
  return formatNumber(value, limit) + (unit === '' || unit === 'count' ? '' : ` ${unit}`);
}

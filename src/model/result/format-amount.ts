const SIGNIFICANT_DIGITS = 4;
const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB'];

/** Four significant digits, and every digit of a whole part. */
export const formatNumber = (value: number): string =>
  Math.abs(value) >= 1000
    ? Math.round(value).toLocaleString('en-US')
    : String(Number(value.toPrecision(SIGNIFICANT_DIGITS)));

/** A value as a person would write it: `32 MiB`, `0.25%`, `6,858 draws/frame`, or `unavailable` for null. */
export function formatAmount(value: number | null, unit: string): string {
  if (value === null) return 'unavailable';
  if (unit === 'ratio') return `${formatNumber(value * 100)}%`;
  if (unit === 'bytes' || unit === 'B') {
    const step = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log2(Math.max(1, Math.abs(value))) / 10));
    return `${formatNumber(value / 1024 ** step)} ${BYTE_UNITS[step]}`;
  }
  return unit === '' || unit === 'count' ? formatNumber(value) : `${formatNumber(value)} ${unit}`;
}

import { UsageError } from '../errors.ts';
import { suggest } from './suggest.ts';

/** Exponents of bytes, milliseconds and metres. */
export type Dimension = readonly [number, number, number];

/** A value in the base units of its dimension. */
export interface Amount {
  value: number;
  dimension: Dimension;
}

export const PLAIN: Dimension = [0, 0, 0];
const BYTES: Dimension = [1, 0, 0];
const TIME: Dimension = [0, 1, 0];
const LENGTH: Dimension = [0, 0, 1];
const BASE_NAMES = ['bytes', 'ms', 'm'];

const scaled = (dimension: Dimension, scales: Record<string, number>): [string, Amount][] =>
  Object.entries(scales).map(([name, value]) => [name, { value, dimension }]);

/** One of each unit. */
export const UNITS: ReadonlyMap<string, Amount> = new Map([
  ...scaled(BYTES, { bytes: 1, B: 1, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30, kB: 1e3, KB: 1e3, MB: 1e6, GB: 1e9 }),
  ...scaled(TIME, { ms: 1, us: 1e-3, µs: 1e-3, μs: 1e-3, s: 1e3, min: 6e4 }),
  ...scaled(LENGTH, { m: 1, mm: 1e-3, cm: 1e-2, km: 1e3 }),
]);

/** Stands for the unit of a node's option, which shadowcheck does not know: any amount is given in base units. */
export const ANY_UNIT = '*';

const COUNTS = ['px', 'texels', 'Hz', 'frames', 'draws', 'triangles', 'passes'];

const AMOUNT = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)\s*([\p{L}%][\p{L}/]*)?$/iu;

export const plain = (value: number): Amount => ({ value, dimension: PLAIN });
export const sameDimension = (a: Dimension, b: Dimension): boolean => a.every((power, index) => power === b[index]);
export const isPlain = ({ dimension }: Amount): boolean => sameDimension(dimension, PLAIN);

export const dimensionName = (dimension: Dimension): string =>
  dimension.flatMap((power, index) => (power ? [BASE_NAMES[index] + (power === 1 ? '' : `^${power}`)] : [])).join(' ');

/** A value in `unit` as an amount. A unit that is not in the table, such as `draws/frame` or `Hz`, is a plain count. */
export function inBaseUnits(value: number, unit: string): Amount {
  const one = UNITS.get(unit) ?? plain(1);
  return { value: value * one.value, dimension: one.dimension };
}

/** An amount as a number of `unit`. A plain number is taken to be in that unit already. */
export function toUnit(amount: Amount, unit: string): number {
  if (isPlain(amount) || unit === ANY_UNIT) return amount.value;
  const one = inBaseUnits(1, unit);
  if (sameDimension(amount.dimension, one.dimension)) return amount.value / one.value;
  throw new UsageError(`is in ${dimensionName(amount.dimension)}, where ${unit || 'a plain number'} is needed.`);
}

/**
 * Reads `48 MiB`, `48MiB`, `0.5%`, `5000 draws` or a number, for a place that is measured in `unit`.
 * Messages go on from the text's name: "… is in ms, where bytes is needed."
 */
export function parseAmount(text: string | number, unit: string): Amount {
  if (typeof text === 'number') return plain(text);
  // `1,500` is a thousand times more in London than in Paris.
  if (text.includes(',')) throw new UsageError('has a comma. Write decimals with a point, and thousands with nothing.');
  const [, digits, name] = AMOUNT.exec(text.trim()) ?? [];
  const value = Number(digits);
  const amount = name === undefined ? plain(value) : withUnit(value, name, unit);
  if (!Number.isFinite(amount.value)) throw new UsageError('is not a number with a unit, such as "48 MiB" or "4 ms".');
  return amount;
}

function withUnit(value: number, name: string, unit: string): Amount {
  if (UNITS.has(name)) return inBaseUnits(value, name);
  if (name === unit || name === unit.split('/')[0] || (unit === ANY_UNIT && COUNTS.includes(name))) return plain(value);
  if (name !== '%') throw new UsageError(`has the unknown unit "${name}". ${suggest(name, [...UNITS.keys(), unit])}`);
  if (unit === 'ratio' || unit === ANY_UNIT) return plain(value / 100);
  throw new UsageError(`is a percentage, where ${unit || 'a plain number'} is needed.`);
}

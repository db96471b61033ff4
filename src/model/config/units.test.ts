import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UsageError } from '../errors.ts';
import { formatAmount } from '../result/format-amount.ts';
import { parseAmount, toUnit, UNITS } from './units.ts';

const read = (text, unit) => toUnit(parseAmount(text, unit), unit);

test.each([
  ['48 MiB', 'bytes', 48 * 2 ** 20],
  ['48MiB', 'bytes', 48 * 2 ** 20],
  [' 48\u00a0MiB ', 'bytes', 48 * 2 ** 20],
  ['2 MB', 'bytes', 2e6],
  ['250 us', 'ms', 0.25],
  ['2 min', 's', 120],
  ['4 mm', 'm', 0.004],
  ['0.5%', 'ratio', 0.005],
  ['5000 draws', 'draws/frame', 5000],
  ['1e3', 'ms', 1000],
  [12, 'bytes', 12],
])('%j in %s is %d', (text, unit, value) => {
  expect(read(text, unit)).toBeCloseTo(value, 9);
});

test.each([
  ['4 ms', 'bytes', 'is in ms, where bytes is needed'],
  ['4 MiB', 'draws/frame', 'is in bytes'],
  ['5%', 'ms', 'is a percentage'],
  ['48 mib', 'bytes', 'Did you mean "MiB"?'],
  ['1,500 ms', 'ms', 'comma'],
  ['', 'ms', 'is not a number'],
  ['1e999', 'ms', 'is not a number'],
])('%j is refused for %s', (text, unit, message) => {
  expect(() => read(text, unit)).toThrow(message);
});

test('any value survives being written with any unit', () => {
  const written = fc.tuple(fc.double({ min: -1e9, max: 1e9, noNaN: true }), fc.constantFrom(...UNITS.keys()));
  fc.assert(
    fc.property(written, ([value, unit]) => Math.abs(read(`${value} ${unit}`, unit) - value) < 1e-6),
    { seed: 1 },
  );
});

test('any text gives a finite number or a usage error', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.stringMatching(/^[\d.,e+ -]{0,8}(MiB|ms|%|m|x)?$/));
  const property = fc.property(text, (given) => {
    try {
      return Number.isFinite(read(given, 'bytes'));
    } catch (error) {
      return error instanceof UsageError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('amounts are written as a person would', () => {
  const amounts = [
    [2 ** 25, 'bytes'],
    [0, 'bytes'],
    [0.0025, 'ratio'],
    [6858.2, 'draws/frame'],
    [null, 'ms'],
  ];
  expect(amounts.map(([value, unit]) => formatAmount(value, unit))).toEqual([
    '32 MiB',
    '0 B',
    '0.25%',
    '6,858 draws/frame',
    'unavailable',
  ]);
});

import { expect, test } from 'vitest';
import { formatAmount } from './format-amount.ts';

test.each([
  [0.00065991, 'ratio', undefined, '0.066%'],
  [0.123141, 'ratio', undefined, '12%'],
  [6857.63, 'draws/frame', undefined, '6,858 draws/frame'],
  [123.456, 'ms', undefined, '123 ms'],
  [1234567, 'bytes', undefined, '1.2 MiB'],
  [16.67, 'ms', undefined, '16.67 ms'],
  [0.00125, 'ratio', undefined, '0.125%'],
  [0.999612, 'ratio', undefined, '99.96%'],
  [0.00100312, 'ratio', 0.001, '0.1003%'],
  [16.5812, 'ms', 16.67, '16.6 ms'],
  [2 ** 20 + 2000, 'bytes', 2 ** 20, '1.002 MiB'],
  [1 / 3, 'count', 1 / 3, '0.33'],
])('%d %s beside %s is written %s', (value, unit, limit, text) => {
  expect(formatAmount(value, unit, limit)).toBe(text);
});

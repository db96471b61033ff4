import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UsageError } from '../errors.ts';
import { evaluateFormula, recomputeFault } from './formula.ts';
import { dimensionName, inBaseUnits, plain } from './units.ts';

const KNOWN = { allowance: inBaseUnits(16, 'ms'), memory: inBaseUnits(96, 'MiB'), 'target.width': plain(640) };
const scope = {
  names: () => Object.keys(KNOWN),
  get: (name) => (Object.hasOwn(KNOWN, name) ? KNOWN[name] : undefined),
};

test.each([
  ['0.5 * allowance', 8, 'ms'],
  ['allowance - 2 ms', 14, 'ms'],
  ['25% * allowance', 4, 'ms'],
  ['min(memory / 3, 48MiB)', 32 * 2 ** 20, 'bytes'],
  ['memory / 1 MiB', 96, ''],
  ['2 ** ceil(log2(target.width))', 1024, ''],
  ['2 * 3 ** 2', 18, ''],
  ['sqrt(3 m * 12 m)', 6, 'm'],
  ['7 % 4', 3, ''],
  ['-allowance', -16, 'ms'],
])('%s is %d %s', (formula, value, unit) => {
  const { amount } = evaluateFormula(formula, scope);
  expect([amount.value, dimensionName(amount.dimension)]).toEqual([value, unit]);
});

test('the inputs are the names that were read', () => {
  expect(evaluateFormula('allowance / 2 + 1 ms', scope).inputs).toEqual({ allowance: 16 });
});

test.each([
  ['allowance + memory', 'mixes ms with bytes'],
  ['memory / (target.width - 640)', 'divides by zero'],
  ['alowance', 'Did you mean "allowance"?'],
  ['2 * s', 'unknown quantity'],
  ['celi(2)', 'Did you mean "ceil"?'],
  ['pow(2)', 'it takes 2'],
  ['log2(memory)', 'needs a plain number'],
  ['sqrt(-1)', 'finite'],
  ['(1 +', 'cannot be read'],
  ['', 'is not arithmetic'],
  ['2 ^ 3', 'is not arithmetic'],
  ['process.exit(1)', 'unknown function'],
  ['constructor', 'unknown quantity'],
  ['('.repeat(5000), 'longer than'],
])('%#: a bad formula is refused with its cause', (formula, message) => {
  expect(() => evaluateFormula(formula, scope)).toThrow(message);
});

test('it agrees with arithmetic on any tree of sums and products', () => {
  const apply = { '+': (a, b) => a + b, '-': (a, b) => a - b, '*': (a, b) => a * b };
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 4 },
      fc.integer({ min: -9, max: 9 }).map((value) => ({ text: `${value}`, value })),
      fc.tuple(tie('tree'), fc.constantFrom('+', '-', '*'), tie('tree')).map(([a, operator, b]) => ({
        text: `(${a.text} ${operator} ${b.text})`,
        value: apply[operator](a.value, b.value),
      })),
    ),
  }));
  fc.assert(
    fc.property(tree, ({ text, value }) => evaluateFormula(text, scope).amount.value === value),
    { seed: 1, numRuns: 500 },
  );
});

test('any text gives a finite number or a usage error', () => {
  const token = fc.constantFrom(
    ...'1 0 .5 e ms MiB % ( ) [ ] , . ?. ? : ! ** + - * / " min pow allowance memory this null'.split(' '),
    ' ',
  );
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.array(token, { maxLength: 8 }).map((tokens) => tokens.join('')),
  );
  const property = fc.property(text, (formula) => {
    try {
      return Number.isFinite(evaluateFormula(formula, scope).amount.value);
    } catch (error) {
      return error instanceof UsageError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

test('a Derived number must follow from its inputs', () => {
  expect(recomputeFault(8, 'a / 2', { a: 16 })).toBeNull();
  expect(recomputeFault(6, 'ceil(log2(distance / 10 m))', { distance: 500 })).toBeNull();
  expect(recomputeFault(9, 'a / 2', { a: 16 })).toBe('Its formula gives 8, not 9.');
  expect(recomputeFault(8, 'b / 2', { a: 16 })).toContain('unknown quantity "b"');
});

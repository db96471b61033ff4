import jsep from 'jsep';
import { messageOf, UsageError } from '../errors.ts';
import { suggest } from './suggest.ts';
import { type Amount, type Dimension, dimensionName, isPlain, PLAIN, plain, sameDimension, UNITS } from './units.ts';

/** The quantities that a formula may name. */
export interface Scope {
  get(name: string): Amount | undefined;
  /** Asked only to correct an unknown name. */
  names(): string[];
}

export interface Evaluation {
  amount: Amount;
  /** Each name that the formula read, in base units. */
  inputs: Record<string, number>;
}

const MAX_FORMULA_LENGTH = 1000;

// `48 MiB` is no expression until it is read as `(48 * MiB)`. The prefix keeps units apart from quantities.
const UNIT_PREFIX = '_unit_';
const LITERAL_WITH_UNIT = new RegExp(
  `(?<![\\w.])((?:\\d+\\.?\\d*|\\.\\d+)(?:e[+-]?\\d+)?)\\s*(${[...UNITS.keys()].join('|')})(?![\\w(])`,
  'g',
);
const PERCENTAGE = /(?<![\w.])(\d+\.?\d*|\.\d+)%(?!\s*[\w(.])/g;

const CONSTANTS = new Map([
  ['PI', plain(Math.PI)],
  ...[...UNITS].map(([name, one]) => [UNIT_PREFIX + name, one] as const),
]);

function refuse(message: string): never {
  throw new UsageError(message);
}

const combine = (a: Dimension, b: Dimension, weight: number): Dimension => [
  a[0] + weight * b[0],
  a[1] + weight * b[1],
  a[2] + weight * b[2],
];

/** For terms that are added or compared. A plain number takes the base unit of the others. */
function alike(apply: (...values: number[]) => number): (...terms: Amount[]) => Amount {
  return (...terms) => {
    const [first, ...others] = terms.filter((term) => !isPlain(term));
    const odd = others.find((term) => !sameDimension(term.dimension, first.dimension));
    if (odd) refuse(`mixes ${dimensionName(first.dimension)} with ${dimensionName(odd.dimension)}.`);
    return { value: apply(...terms.map((term) => term.value)), dimension: first?.dimension ?? PLAIN };
  };
}

const ofPlain =
  (apply: (value: number) => number) =>
  (term: Amount): Amount =>
    isPlain(term) ? plain(apply(term.value)) : refuse(`needs a plain number, not ${dimensionName(term.dimension)}.`);

const power = (base: Amount, exponent: Amount): Amount => ({
  value: ofPlain((value) => base.value ** value)(exponent).value,
  dimension: combine(PLAIN, base.dimension, exponent.value),
});

const divisor = (value: number): number => (value === 0 ? refuse('divides by zero.') : value);

const OPERATORS = new Map<string, (a: Amount, b: Amount) => Amount>([
  ['+', alike((a, b) => a + b)],
  ['-', alike((a, b) => a - b)],
  ['%', alike((a, b) => a % divisor(b))],
  ['*', (a, b) => ({ value: a.value * b.value, dimension: combine(a.dimension, b.dimension, 1) })],
  ['/', (a, b) => ({ value: a.value / divisor(b.value), dimension: combine(a.dimension, b.dimension, -1) })],
  ['**', power],
]);

interface FormulaFunction {
  /** Absent: one or more. */
  arity?: number;
  apply(...terms: Amount[]): Amount;
}

const FUNCTIONS = new Map<string, FormulaFunction>([
  ...(['min', 'max', 'hypot'] as const).map((name) => [name, { apply: alike(Math[name]) }] as const),
  ...(['abs', 'floor', 'ceil', 'round'] as const).map(
    (name) => [name, { arity: 1, apply: alike(Math[name]) }] as const,
  ),
  ...(['log2', 'sin', 'cos', 'tan', 'atan'] as const).map(
    (name) => [name, { arity: 1, apply: ofPlain(Math[name]) }] as const,
  ),
  ['sqrt', { arity: 1, apply: (term) => power(term, plain(0.5)) }],
  ['pow', { arity: 2, apply: power }],
]);

function parse(formula: string): jsep.Expression {
  if (formula.length > MAX_FORMULA_LENGTH) refuse(`is longer than ${MAX_FORMULA_LENGTH} characters.`);
  try {
    return jsep(formula.replace(LITERAL_WITH_UNIT, `($1 * ${UNIT_PREFIX}$2)`).replace(PERCENTAGE, '($1 / 100)'));
  } catch (error) {
    return refuse(`cannot be read: ${(error as { description?: string }).description ?? messageOf(error)}.`);
  }
}

const NOT_ARITHMETIC = 'is not arithmetic. Use numbers, names, + - * / % ** and functions such as min and ceil.';

function dottedName(expression: jsep.Expression): string {
  const node = expression as jsep.CoreExpression;
  if (node.type === 'Identifier') return node.name;
  if (node.type !== 'MemberExpression' || node.computed) refuse(NOT_ARITHMETIC);
  return `${dottedName(node.object)}.${dottedName(node.property)}`;
}

function call(name: string, terms: Amount[]): Amount {
  const known =
    FUNCTIONS.get(name) ?? refuse(`calls the unknown function "${name}". ${suggest(name, [...FUNCTIONS.keys()])}`);
  if (terms.length === 0 || terms.length !== (known.arity ?? terms.length)) {
    refuse(`gives ${name} ${terms.length} arguments; it takes ${known.arity ?? 'one or more'}.`);
  }
  return known.apply(...terms);
}

/**
 * Evaluates arithmetic over named quantities, with units. Nothing is ever run as code.
 * A `UsageError` goes on from the formula's name: "… divides by zero."
 *
 * @example
 * evaluateFormula('0.5 * frameAllowance - 1 ms', scope).amount; // 7.33 ms
 */
export function evaluateFormula(formula: string, scope: Scope): Evaluation {
  const inputs = new Map<string, number>();

  function read(name: string): Amount {
    const amount = scope.get(name);
    if (!amount)
      return CONSTANTS.get(name) ?? refuse(`names the unknown quantity "${name}". ${suggest(name, scope.names())}`);
    inputs.set(name, amount.value);
    return amount;
  }

  function term(node: jsep.CoreExpression): Amount {
    if (node.type === 'Literal' && typeof node.value === 'number') return plain(node.value);
    if (node.type === 'CallExpression') return call(dottedName(node.callee), node.arguments.map(evaluate));
    if (node.type !== 'BinaryExpression' && node.type !== 'UnaryExpression') return read(dottedName(node));
    const operator = OPERATORS.get(node.operator) ?? refuse(NOT_ARITHMETIC);
    return node.type === 'BinaryExpression'
      ? operator(evaluate(node.left), evaluate(node.right))
      : operator(plain(0), evaluate(node.argument));
  }

  function evaluate(node: jsep.Expression | null): Amount {
    const amount = node ? term(node as jsep.CoreExpression) : refuse(NOT_ARITHMETIC);
    return Number.isFinite(amount.value) ? amount : refuse('does not give a finite number.');
  }

  return { amount: evaluate(parse(formula)), inputs: Object.fromEntries(inputs) };
}

/** Why a Derived number does not follow from its formula and inputs, or null if it does. */
export function recomputeFault(value: number, formula: string, inputs: Record<string, number>): string | null {
  try {
    // The inputs are saved in base units and without dimensions, so the formula's own units go without too.
    const values = { ...Object.fromEntries([...CONSTANTS].map(([name, { value }]) => [name, value])), ...inputs };
    const scope = {
      names: () => Object.keys(values),
      get: (name: string) => (Object.hasOwn(values, name) ? plain(values[name]) : undefined),
    };
    const result = evaluateFormula(formula, scope).amount.value;
    // The slack is that of a value that passed through float32 on its way from the page.
    return Math.abs(result - value) <= 1e-6 * Math.abs(result) ? null : `Its formula gives ${result}, not ${value}.`;
  } catch (error) {
    return `Its formula ${messageOf(error)}`;
  }
}

import { UsageError } from '../errors.ts';
import { describeProvenance } from '../evidence/provenance.ts';
import { formatNumber } from '../result/format-amount.ts';
import type { Quantities, Quantity } from '../result/quantity.ts';
import { evaluateFormula, type Scope } from './formula.ts';
import { authored } from './helpers.ts';
import { ConfigError, type ConfigPath, pathText, refuseAt } from './issues.ts';
import type { Labelled } from './labels.ts';
import { LIMITS } from './limits.ts';
import { type Amount, ANY_UNIT, dimensionName, inBaseUnits, isPlain, parseAmount, toUnit } from './units.ts';

/** What one place in the config accepts. */
export interface NumberRule {
  unit: string;
  min?: number;
  max?: number;
  integer?: boolean;
}

interface Declaration {
  path: ConfigPath;
  number: Labelled;
  rule: NumberRule;
}

interface Resolved {
  quantity: Quantity;
  amount: Amount;
  /** The longest chain of formulas that ends in this number. */
  chain: number;
}

/** The groups whose members any formula may name without their prefix. */
const GLOBAL_GROUPS = ['target', 'quantities'];

const LONG_CHAIN = `is part of a chain of over ${LIMITS.formulaChain} formulas, each naming the next, which is the limit.`;

/** Why `value` breaks the rule, as the rest of a sentence; null if it does not. */
export function ruleFault(value: number, { min = -Infinity, max = Infinity, integer }: NumberRule): string | null {
  if (value > max) return `is ${value}; the limit is ${formatNumber(max)}.`;
  if (value < min) return `is ${value}; it must be at least ${min}.`;
  return integer && !Number.isInteger(value) ? `is ${value}; it must be a whole number.` : null;
}

/** Runs `read`, and gives an error of units or formulas the place and text that it is about. */
export function readAt<Value>(path: ConfigPath, text: string | number, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (error instanceof ConfigError || !(error instanceof UsageError)) throw error;
    return refuseAt(path, `(${JSON.stringify(text)}) ${error.message}`);
  }
}

/** The labelled numbers of a config. All are declared first and resolved on demand, so formulas may name any. */
export class ConfigNumbers {
  readonly #declared = new Map<string, Declaration>();
  readonly #resolved = new Map<string, Resolved>();
  readonly #resolving: string[] = [];

  /** Returns a getter, to be called once everything is declared. A bare amount counts as Authored. */
  declare(path: ConfigPath, number: Labelled | number | string, rule: NumberRule): () => number {
    const labelled = typeof number === 'object' ? number : authored(number);
    this.#declared.set(pathText(path), { path, number: labelled, rule });
    return () => this.quantity(path).value as number;
  }

  /** Declares each key of `owner` that has a rule and a value. */
  declareEach<Key extends string>(
    path: ConfigPath,
    owner: { [key in NoInfer<Key>]?: Labelled | number | string },
    rules: Record<Key, NumberRule>,
  ): () => Partial<Record<Key, number>> {
    const getters = (Object.keys(rules) as Key[]).flatMap((key) => {
      const number = owner[key];
      return number === undefined ? [] : [[key, this.declare([...path, key], number, rules[key])] as const];
    });
    return () => Object.fromEntries(getters.map(([key, get]) => [key, get()])) as Partial<Record<Key, number>>;
  }

  quantity(path: ConfigPath): Quantity {
    return this.#resolve(pathText(path)).quantity;
  }

  /** Every declared number, by its path. */
  all(): Quantities {
    return Object.fromEntries([...this.#declared.keys()].map((name) => [name, this.#resolve(name).quantity]));
  }

  #resolve(name: string): Resolved {
    const known = this.#resolved.get(name);
    if (known) return known;
    const declaration = this.#declared.get(name) as Declaration;
    if (this.#resolving.includes(name)) {
      const cycle = [...this.#resolving.slice(this.#resolving.indexOf(name)), name].join(' -> ');
      refuseAt(declaration.path, `depends on itself. Break the cycle: ${cycle}.`);
    }
    if (this.#resolving.length > LIMITS.formulaChain) refuseAt(declaration.path, LONG_CHAIN);
    this.#resolving.push(name);
    const resolved = this.#evaluate(declaration);
    this.#resolving.pop();
    if (resolved.chain > LIMITS.formulaChain) refuseAt(declaration.path, LONG_CHAIN);
    this.#resolved.set(name, resolved);
    return resolved;
  }

  /** A name is a sibling, a global quantity or a whole path, in that order. */
  #scope(owner: ConfigPath, onRead: (input: Resolved) => void): Scope {
    const find = (name: string): string | undefined => {
      const sibling = name === owner.at(-1) ? [] : [pathText([...owner.slice(0, -1), name])];
      const globals = GLOBAL_GROUPS.map((group) => pathText([group, name]));
      return [...sibling, ...globals, name].find((path) => this.#declared.has(path));
    };
    return {
      get: (name) => {
        const path = find(name);
        if (path === undefined) return undefined;
        const input = this.#resolve(path);
        onRead(input);
        return input.amount;
      },
      names: () =>
        [...new Set([...this.#declared].flatMap(([name, { path }]) => [name, String(path.at(-1))]))].filter(find),
    };
  }

  #evaluate({ path, number, rule }: Declaration): Resolved {
    const read = (text: string | number): Amount => readAt(path, text, () => parseAmount(text, rule.unit));
    const text = number.label === 'Derived' ? number.formula : number.value;
    let chain = number.label === 'Derived' ? 1 : 0;
    const scope = this.#scope(path, (input) => {
      chain = Math.max(chain, input.chain + 1);
    });
    const { amount, inputs } =
      number.label === 'Derived'
        ? readAt(path, text, () => evaluateFormula(number.formula, scope))
        : { amount: read(text), inputs: undefined };
    const value = readAt(path, text, () => toUnit(amount, rule.unit));
    const fault = ruleFault(value, rule);
    if (fault) refuseAt(path, fault);

    const unit = rule.unit === ANY_UNIT ? dimensionName(amount.dimension) : rule.unit;
    const quantity: Quantity = { label: number.label, value, unit, source: number.why ?? 'the config' };
    if (number.label === 'Measured') quantity.source = describeProvenance(number);
    if (number.label === 'Derived') {
      const stated = number.value;
      const expected = stated === undefined ? value : readAt(path, stated, () => toUnit(read(stated), rule.unit));
      // A person writes about three digits of what they expect.
      if (Math.abs(expected - value) > 5e-3 * Math.abs(value)) {
        refuseAt(path, `does not recompute: its formula gives ${value}, not ${stated}.`);
      }
      const scale = isPlain(amount) ? 1 : inBaseUnits(1, unit).value;
      Object.assign(quantity, { formula: scale === 1 ? text : `(${text}) / ${scale}`, inputs });
    }
    return { quantity, chain, amount: isPlain(amount) ? inBaseUnits(value, unit) : amount };
  }
}

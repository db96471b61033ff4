export type Label = 'Authored' | 'Derived' | 'Measured' | 'Gated';

/** A number that says what it is. An unavailable one has `value: null` and a `reason`; unknown is never 0. */
export interface Quantity {
  label: Label;
  value: number | null;
  unit: string;
  /** Where the value came from: the probe that saw it, or the reason that it was authored. */
  source: string;
  reason?: string;
  /** Derived: arithmetic over `inputs` that recomputes `value`. */
  formula?: string;
  inputs?: Record<string, number>;
  /** Quantiles: how many frames were sampled, and the 95% confidence interval (a null end is unbounded). */
  samples?: number;
  interval?: [number | null, number | null];
}

export type Quantities = Record<string, Quantity>;

export const measuredQuantity = (value: number, unit: string, source: string): Quantity => ({
  label: 'Measured',
  value,
  unit,
  source,
});

export const authoredQuantity = (value: number, unit: string, source: string): Quantity => ({
  label: 'Authored',
  value,
  unit,
  source,
});

export const derivedQuantity = (
  value: number,
  unit: string,
  source: string,
  formula: string,
  inputs: Record<string, number>,
): Quantity => ({ label: 'Derived', value, unit, source, formula, inputs });

export const unavailableQuantity = (unit: string, source: string, reason: string): Quantity => ({
  label: 'Measured',
  value: null,
  unit,
  source,
  reason,
});

import type { Authored, Derived, Gated, Measured } from './labels.ts';
import type { Config } from './schema.ts';

// Each helper returns plain data: the JSON form of the config.

/** Gives a config its types. */
export const defineConfig = (config: Config): Config => config;

/**
 * A value that you chose.
 *
 * @example
 * mapSize: authored(2048, 'the quay fits in 60 m')
 */
export const authored = (value: number | string, why?: string): Authored => ({
  label: 'Authored',
  value,
  ...(why === undefined ? {} : { why }),
});

/**
 * A value computed from the target, the config's `quantities` and the numbers beside it.
 *
 * @example
 * normalBias: derived('2 * distance / mapSize', 'two texels')
 */
export const derived = (formula: string, why?: string): Derived => ({
  label: 'Derived',
  formula,
  ...(why === undefined ? {} : { why }),
});

/**
 * A hard limit on a metric.
 *
 * @example
 * gated('shadow.bytes', { max: '48 MiB', why: 'a third of the texture allowance' })
 */
export const gated = (metric: string, options: Omit<Gated, 'label' | 'metric'>): Gated => ({
  label: 'Gated',
  metric,
  ...options,
});

/**
 * A limit on how far a metric may move from the measurement that `shadowcheck approve` saved.
 *
 * @example
 * measured('shadow.draws.mean', { tolerance: '5%', why: 'no silent growth' })
 */
export const measured = (metric: string, options: Omit<Measured, 'label' | 'metric'>): Measured => ({
  label: 'Measured',
  metric,
  ...options,
});

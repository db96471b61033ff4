import type { Config } from './model/config/schema.ts';
import type { Report } from './model/result/report.ts';
import { assertKnownOptions, type RunOptions as Flags } from './run/options.ts';

export { authored, defineConfig, derived, gated, measured } from './model/config/helpers.ts';
export type { Authored, Derived, Gated, Labelled, Measured, MeasuredNumber } from './model/config/labels.ts';
export type { CheckId, TopologyKind } from './model/config/plan.ts';
export type { Config, SceneConfig, TopologyConfig } from './model/config/schema.ts';
export { UnavailableError, UsageError } from './model/errors.ts';
export type { Finding, FindingKind, Verdict } from './model/result/finding.ts';
export type { Label, Quantity } from './model/result/quantity.ts';
export type { BudgetResult, CaseReport, Report } from './model/result/report.ts';
export type { Progress } from './run/options.ts';

export interface RunOptions extends Omit<Flags, 'config' | 'configObject'> {
  /** A config, or its file. Default: `shadowcheck.config.{ts,js,mjs,json}`, if there is one. */
  config?: Config | string;
}

/**
 * Does what `shadowcheck run` does, prints nothing, and returns the report. A failed gate is a verdict, not an error.
 * It rejects with a `UsageError` for wrong options or config, and an `UnavailableError` where there is no browser.
 *
 * @example
 * const report = await run({ scenes: ['harbour.glb'], check: ['truth'] });
 * expect(report.verdict).toBe('pass');
 */
export async function run({ config, ...options }: RunOptions = {}): Promise<Report> {
  assertKnownOptions(options);
  // A config imports this module for its helpers, and must not pay for Puppeteer.
  const { execute } = await import('./run/pipeline/run.ts');
  const report = await execute('run', {
    ...options,
    ...(typeof config === 'string' ? { config } : { configObject: config }),
  });
  options.signal?.throwIfAborted();
  return report;
}

import { assertKnownOptions, type RunOptions } from './cli/options.ts';
import type { Report } from './model/report.ts';

export type { Progress, RunOptions } from './cli/options.ts';
export { authored, defineConfig, derived, gated, measured } from './model/config/helpers.ts';
export type { Authored, Derived, Gated, Labelled, Measured, MeasuredNumber } from './model/config/labels.ts';
export type { Config, SceneConfig, TopologyConfig } from './model/config/schema.ts';
export { UnavailableError, UsageError } from './model/errors.ts';
export type { Finding, FindingKind, Verdict } from './model/finding.ts';
export type { CheckId, TopologyKind } from './model/plan.ts';
export type { Label, Quantity } from './model/quantity.ts';
export type { BudgetResult, CaseReport, Report } from './model/report.ts';

/**
 * Does what `shadowcheck run` does, prints nothing, and returns the report. A failed gate is a verdict, not an error.
 * It rejects with a `UsageError` for wrong options or config, and an `UnavailableError` where there is no browser.
 *
 * @example
 * const report = await run({ scenes: ['harbour.glb'], check: ['truth'] });
 * expect(report.verdict).toBe('pass');
 */
export async function run(options: RunOptions = {}): Promise<Report> {
  assertKnownOptions(options);
  // A config imports this module for its helpers, and must not pay for Puppeteer.
  const { execute } = await import('./cli/pipeline/run.ts');
  return execute('run', options);
}

import type { Report } from '../model/result/report.ts';
import { announcers } from '../report/registry.ts';
import { comparisonSummary } from '../report/terminal/comparison.ts';
import { progressDisplay } from '../report/terminal/progress.ts';
import { caseSummaries, runSummary } from '../report/terminal/summary.ts';
import { tuningSummary } from '../report/terminal/tuning.ts';
import { againstSummary, upgradeSummary } from '../report/terminal/upgrade.ts';
import { outDirectory, type RunOptions } from '../run/options.ts';
import { packagePath } from '../run/package.ts';
import { shownPath } from '../store/input-file.ts';

/** Prints a report, tells the CI service, and returns the exit code. */
export async function present(report: Report, options: RunOptions): Promise<number> {
  const out = shownPath(outDirectory(options));
  const sections = [
    caseSummaries(report, out),
    ...(report.comparisons ?? []).map(comparisonSummary),
    ...(report.tunings ?? []).map((tuning) => tuningSummary(tuning, out)),
    ...(report.upgrades ?? []).map(upgradeSummary),
    report.against && againstSummary(report.against),
    runSummary(report, out, (path) => shownPath(packagePath(path))),
  ];
  console.log(sections.filter(Boolean).join('\n\n'));
  for (const announce of announcers) await announce(report);
  return report.exitCode;
}

/** Runs `work` with progress on stderr, which keeps stdout for the result. */
export async function withProgress<Result>(
  options: RunOptions,
  work: (options: RunOptions, clear: () => void) => Promise<Result>,
): Promise<Result> {
  const display = progressDisplay(process.stderr);
  try {
    return await work({ ...options, onProgress: display.update }, display.clear);
  } finally {
    display.clear();
  }
}

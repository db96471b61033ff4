import { join } from 'node:path';
import { type ExpectMatcherState, type MatcherReturnType, type Page, type TestInfo, test } from '@playwright/test';
import type { Report } from '../model/result/report.ts';
import { excuseCounts, faultCommands } from '../report/excuses.ts';
import { caseSummaries } from '../report/terminal/summary.ts';
import { shownPath } from '../store/input-file.ts';
import type { ShadowCheckOptions } from './check-page.ts';

/** The calls of one test so far, and the last of them. */
const calls = new WeakMap<TestInfo, { count: number; last: Promise<unknown> }>();

/** A check bounds its own steps, and takes none of the test's time. */
async function offTheClock<Result>(info: TestInfo, work: () => Promise<Result>): Promise<Result> {
  const [timeoutMs, startMs] = [info.timeout, performance.now()];
  info.setTimeout(0);
  try {
    return await work();
  } finally {
    info.setTimeout(timeoutMs && Math.ceil(timeoutMs + performance.now() - startMs));
  }
}

/** Puts into Playwright's report the picture of each finding, and what neither passes nor fails. */
async function attachTo(info: TestInfo, report: Report, out: string): Promise<void> {
  const [{ findings, notes, folder }] = report.cases;
  const pruning = report.pruneCommand ? faultCommands(report)[0].join(' ') : [];
  const pictures = new Map(findings.toReversed().map(({ picture, rule }) => [picture, rule]));
  for (const [picture, rule] of [...pictures].reverse())
    if (picture) await info.attach(`${rule} (${picture})`, { path: join(out, folder, picture) });
  const warnings = findings.filter(({ verdict }) => verdict === 'warn');
  for (const description of [
    ...notes,
    ...excuseCounts(report.cases),
    ...[pruning].flat(),
    ...warnings.map(({ rule, message, hint }) => `${rule}: ${message} ${hint}`),
  ])
    if (info.annotations.every((known) => known.description !== description))
      info.annotations.push({ type: 'shadowcheck', description });
}

/**
 * Checks the shadows of the page as it is now, and then lets the app run on. A check that is inconclusive fails the
 * test, under `.not` too.
 *
 * @example
 * await expect(page).toPassShadowCheck({ checks: ['truth', 'shimmer'] });
 */
export async function toPassShadowCheck(
  this: ExpectMatcherState,
  page: Page,
  options: ShadowCheckOptions = {},
): Promise<MatcherReturnType> {
  const info = test.info();
  const { count, last } = calls.get(info) ?? { count: 0, last: Promise.resolve() };
  const name = info.titlePath.join(' › ') + (count > 0 ? ` (${count + 1})` : '');
  const out = info.outputPath(`shadowcheck-${count + 1}`);
  // One at a time, since they would share a page's clock, and take each other's time.
  const checked = last.then(() =>
    // A config imports this module for its launch options, and must not pay for the rest.
    offTheClock(info, async () => (await import('./check-page.ts')).checkPage(page, options, name, out)),
  );
  calls.set(info, { count: count + 1, last: checked.catch(() => {}) });
  const report = await checked;
  await attachTo(info, report, out);

  // Exit 1 is a violated gate. A page that could not be checked proves neither the claim nor its opposite.
  const isDecided = report.exitCode <= 1;
  const lines = [
    `expect(page)${this.isNot ? '.not' : ''}.toPassShadowCheck()${isDecided ? '' : ' is inconclusive'}`,
    '',
    caseSummaries(report, shownPath(out)),
    '',
    `Report: ${shownPath(join(out, 'index.html'))}`,
    ...faultCommands(report).map((words) => words.join(' ')),
    ...(report.approveCommand ? [`If the numbers are right: ${report.approveCommand}`] : []),
  ];
  return {
    name: 'toPassShadowCheck',
    pass: isDecided ? report.exitCode === 0 : this.isNot,
    message: () => lines.join('\n'),
  };
}

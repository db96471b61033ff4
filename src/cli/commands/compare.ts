import { UsageError } from '../../model/errors.ts';
import { decisionMarkdown } from '../../report/decision.ts';
import { terminalText } from '../../report/terminal/text.ts';
import { writeDecision } from '../../store/decisions.ts';
import { DEFAULT_BASELINES, type RunOptions } from '../options.ts';
import { execute } from '../pipeline/run.ts';
import { present, withProgress } from '../present.ts';

export async function compareCommand(options: RunOptions): Promise<number> {
  if (options.shard !== undefined)
    throw new UsageError('compare cannot use --shard: rivals must be timed on one machine.');
  if (options.three && options.three.length > 1) throw new UsageError('compare takes one revision in --three.');
  const report = await withProgress(options, (shown) => execute('compare', shown));
  const exitCode = await present(report, options);
  // A comparison that could not finish must not replace the record of one that did.
  for (const comparison of exitCode < 2 ? (report.comparisons ?? []) : []) {
    const path = await writeDecision(options.baselines ?? DEFAULT_BASELINES, comparison, decisionMarkdown(comparison));
    console.log(terminalText(`Decision record: ${path}`));
  }
  return exitCode;
}

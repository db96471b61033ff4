import { isTraced } from '../../judge/compare/contender.ts';
import { UsageError } from '../../model/errors.ts';
import type { Comparison } from '../../model/result/comparison.ts';
import { decisionMarkdown } from '../../report/decision.ts';
import { terminalText } from '../../report/terminal/text.ts';
import { DEFAULT_BASELINES, type RunOptions } from '../../run/options.ts';
import { execute } from '../../run/pipeline/run.ts';
import { readDecision, writeDecision } from '../../store/decisions.ts';
import { NewerFormatError } from '../../store/stored-json.ts';
import { present, withProgress } from '../present.ts';

/** A damaged record is none, so that it can be replaced. */
function recordOf(root: string, scene: string): Comparison | null {
  try {
    return readDecision(root, scene);
  } catch (error) {
    if (error instanceof UsageError && !(error instanceof NewerFormatError)) return null;
    throw error;
  }
}

const knowsQuality = ({ candidates }: Comparison): boolean => candidates.some(isTraced);

export async function compareCommand(options: RunOptions): Promise<number> {
  if (options.shard !== undefined)
    throw new UsageError('compare cannot use --shard: rivals must be timed on one machine.');
  if (options.three && options.three.length > 1) throw new UsageError('compare takes one revision in --three.');
  const report = await withProgress(options, (shown) => execute('compare', shown));
  const exitCode = await present(report, options);
  const root = options.baselines ?? DEFAULT_BASELINES;
  // A comparison that could not finish must not replace the record of one that did.
  for (const comparison of exitCode < 2 ? (report.comparisons ?? []) : []) {
    const record = recordOf(root, comparison.scene);
    if (record && record.source === comparison.source && knowsQuality(record) && !knowsQuality(comparison)) {
      console.log(
        terminalText(`The decision record of ${comparison.scene} is kept: unlike this run, it measured truth.`),
      );
      continue;
    }
    const path = await writeDecision(root, comparison, decisionMarkdown(comparison));
    console.log(terminalText(`Decision record: ${path}`));
  }
  return exitCode;
}

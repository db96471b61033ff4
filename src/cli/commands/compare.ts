import { isTraced } from '../../judge/compare/contender.ts';
import { UsageError } from '../../model/errors.ts';
import type { PlannedCase } from '../../model/evidence/manifest.ts';
import type { Comparison } from '../../model/result/comparison.ts';
import { decisionMarkdown } from '../../report/decision.ts';
import { terminalText } from '../../report/terminal/text.ts';
import { DEFAULT_BASELINES, type RunOptions } from '../../run/options.ts';
import { executePlan, prepareRun } from '../../run/pipeline/run.ts';
import { ownerOf } from '../../run/plan/owner.ts';
import { readDecision, writeDecision } from '../../store/decisions.ts';
import { unlessDamaged } from '../../store/stored-json.ts';
import { present, withProgress } from '../present.ts';

const knowsQuality = ({ candidates }: Comparison): boolean => candidates.some(isTraced);

export async function compareCommand(options: RunOptions): Promise<number> {
  if (options.shard !== undefined)
    throw new UsageError('compare cannot use --shard: rivals must be timed on one machine.');
  if (options.three && options.three.length > 1) throw new UsageError('compare takes one revision in --three.');
  if (options.renderer && options.renderer.length > 1) throw new UsageError('compare takes one --renderer.');
  const manifest = await prepareRun('compare', options);
  const report = await withProgress(options, (shown) => executePlan(manifest, shown));
  const exitCode = await present(report, options);
  const root = options.baselines ?? DEFAULT_BASELINES;
  // A comparison that could not finish must not replace the record of one that did.
  for (const comparison of exitCode < 2 ? (report.comparisons ?? []) : []) {
    const planned = manifest.cases.find(({ plan }) => plan.scene === comparison.scene) as PlannedCase;
    const owner = ownerOf(planned, manifest);
    const record = unlessDamaged(() => readDecision(root, comparison.scene, owner));
    if (record && record.source === comparison.source && knowsQuality(record) && !knowsQuality(comparison)) {
      console.log(
        terminalText(`The decision record of ${comparison.scene} is kept: unlike this run, it measured truth.`),
      );
      continue;
    }
    const path = await writeDecision(root, comparison, owner, decisionMarkdown);
    console.log(terminalText(`Decision record: ${path}`));
  }
  return exitCode;
}

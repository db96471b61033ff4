import type { Waiver } from '../model/config/gates.ts';
import type { Diagnosis, Finding } from '../model/result/finding.ts';
import type { BudgetResult } from '../model/result/report.ts';

export const findWaiver = (waivers: Waiver[], rule: string, names: (string | undefined)[]): Waiver | undefined =>
  waivers.find((waiver) => waiver.rule === rule && (waiver.objects?.some((name) => names.includes(name)) ?? true));

export const asWaived = (finding: Finding, { why }: Waiver): Finding => ({
  ...finding,
  verdict: 'skipped',
  excuse: 'waived',
  message: `${finding.message} Waived: ${why}`,
});

/** A waived fault stays in the report, as skipped. Absent evidence cannot be waived. */
export function applyWaivers(finding: Finding, waivers: Waiver[]): Finding {
  if (finding.verdict !== 'fail' && finding.verdict !== 'warn') return finding;
  const waiver = findWaiver(waivers, finding.rule, [finding.object, finding.receiver, finding.light]);
  return waiver ? asWaived(finding, waiver) : finding;
}

/**
 * Some metrics, such as a share of changed pixels, cannot leave a waived fault out. Their built-in gate gives way only
 * to a waiver of every object, since the diagnoses may name just the worst. A config's own budget always holds.
 */
export function waiveBuiltInGate(result: BudgetResult, diagnoses: Diagnosis[], waivers: Waiver[]): BudgetResult {
  if (!result.builtIn || result.verdict !== 'fail') return result;
  const excuses = diagnoses.map(({ rule }) => findWaiver(waivers, rule, []));
  return excuses[0] && excuses.every(Boolean)
    ? { ...result, verdict: 'skipped', reason: `Waived: ${excuses[0].why}` }
    : result;
}

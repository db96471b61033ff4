import type { Finding } from '../../model/finding.ts';
import type { Waiver } from '../../model/gates.ts';

export const findWaiver = (waivers: Waiver[], rule: string, names: (string | undefined)[]): Waiver | undefined =>
  waivers.find((waiver) => waiver.rule === rule && (waiver.objects?.some((name) => names.includes(name)) ?? true));

/** A waived fault stays in the report, as skipped. Absent evidence cannot be waived. */
export function applyWaivers(finding: Finding, waivers: Waiver[]): Finding {
  if (finding.verdict !== 'fail' && finding.verdict !== 'warn') return finding;
  const waiver = findWaiver(waivers, finding.rule, [finding.object, finding.receiver, finding.light]);
  return waiver ? { ...finding, verdict: 'skipped', message: `${finding.message} Waived: ${waiver.why}` } : finding;
}

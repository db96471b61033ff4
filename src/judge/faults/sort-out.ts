import type { Check, CheckContext } from '../../checks/check.ts';
import type { Budget, Waiver } from '../../model/config/gates.ts';
import type { Problem } from '../../model/evidence/case.ts';
import type { KnownFault } from '../../model/result/known-fault.ts';
import { type CheckOutcome, runCheck } from '../run-check.ts';
import { applyWaivers, asWaived, findWaiver } from '../waivers.ts';
import { type Examined, type Excused, excuseKnown, faultsAt } from './excuse.ts';
import { type Site, siteOf } from './single-out.ts';

export interface Excuses {
  waivers: Waiver[];
  /** Of this check. Absent where the faults are not to be singled out, as in a trial of `tune`. */
  known?: KnownFault[];
}

/** Runs a check, and sorts its faults into the waived, the known, and the `rest` that its gates judge. */
export function sortOutFaults(
  check: Check,
  problems: Problem[],
  context: Omit<CheckContext, 'waived'>,
  budgets: Budget[],
  { waivers, known }: Excuses,
): Excused & { outcome: CheckOutcome } {
  const asked = new Map<Site, Waiver | undefined>();
  // A check that asks with the same arrays again is answered without joining them.
  const siteByNames = new Map<object, Site>();
  const waived: CheckContext['waived'] = (rule, names) => {
    const waiver = findWaiver(waivers, rule, names);
    const site = siteOf(rule, names);
    asked.set(site, waiver);
    siteByNames.set(names, site);
    return waiver !== undefined;
  };
  const outcome = runCheck(check, problems, { ...context, waived });
  const { result, judgeWith } = outcome;
  const whole = { ...result, findings: result.findings?.map((finding) => applyWaivers(finding, waivers)) };
  const asIs = { outcome, rest: whole, findings: [], faults: [], knownFaults: known ?? [] };
  if (!judgeWith) return asIs;

  const sitesUnder = (waiver?: Waiver): Site[] => [...asked].flatMap(([site, own]) => (own === waiver ? site : []));
  const examined: Examined = {
    whole,
    budgets,
    sites: sitesUnder(),
    judgeOnly: (sites) => judgeWith((rule, names) => !sites.has(siteByNames.get(names) ?? siteOf(rule, names))),
  };
  const waivedFaults = waivers.flatMap((waiver) =>
    faultsAt(sitesUnder(waiver), examined).map((each) => asWaived(each, waiver)),
  );
  if (!known) return { ...asIs, findings: waivedFaults };
  const { findings, knownFaults, ...excused } = excuseKnown(examined, known);
  // A fault that may only have gone out of sight is not said to be fixed.
  const isInDoubt = whole.findings?.some(({ verdict }) => verdict === 'inconclusive');
  const isWaivedNow = (fault: KnownFault): boolean =>
    waivedFaults.some(({ rule, light }) => rule === fault.rule && light === fault.light);
  return {
    ...excused,
    outcome,
    findings: [...findings, ...waivedFaults],
    knownFaults: knownFaults.map((each, index) => (isInDoubt || isWaivedNow(each) ? known[index] : each)),
  };
}

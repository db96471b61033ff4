// A check asks of each fault whether it is waived, and leaves those that are out of its metrics. So judging again, with
// all but one waived, gives that one's names and size, whatever the check.
import type { CheckResult } from '../../checks/check.ts';
import type { Budget } from '../../model/config/gates.ts';
import type { Diagnosis, Finding } from '../../model/result/finding.ts';
import { isFault } from '../../model/result/verdict.ts';
import { isWithin } from '../budget.ts';
import { faultKey } from './match.ts';

/** What a check asked about: a rule and some names, as one text. */
export type Site = string;

export const siteOf = (rule: string, names: (string | undefined)[]): Site => `${rule}\0${names.join('\0')}`;
export const ruleAt = (site: Site): string => site.slice(0, site.indexOf('\0'));

/** Judges a check's evidence again, with only these sites not waived. */
export type JudgeOnly = (sites: Set<Site>) => CheckResult;

export interface Gate {
  metric: string;
  limit: number;
  unit: string;
}

export interface Fault {
  finding: Finding;
  /** None where its check does not ask about waivers. */
  sites: Site[];
  /** Those that it counts towards, the loosest first. None where it fails at any size. */
  gates: Gate[];
}

const failing = (diagnoses: Diagnosis[] = []): Finding[] =>
  diagnoses.map((diagnosis): Finding => ({ ...diagnosis, verdict: 'fail' })).filter(isFault);

/** The fixed upper limits among some budgets, the loosest first. Of several on one metric, the strictest. */
export function gatesAmong(budgets: Budget[]): Gate[] {
  const gates = budgets
    .flatMap((budget) => (budget.label === 'Gated' && budget.bound === 'max' ? budget : []))
    .sort((a, b) => b.limit - a.limit);
  return [...new Map(gates.map((gate) => [gate.metric, gate])).values()];
}

/** Those that a result's faults break. */
export const brokenAmong = (gates: Gate[], { numbers, diagnoses }: CheckResult): Gate[] =>
  gates.filter(
    ({ metric, limit }) =>
      !isWithin('max', limit, numbers?.[metric]?.value ?? -Infinity) && failing(diagnoses?.[metric]).length > 0,
  );

/** A result's faults: those that need no gate, and those behind these gates. */
export const faultsIn = ({ findings = [], diagnoses }: CheckResult, gates: Gate[]): Finding[] => [
  ...findings.filter(isFault),
  ...gates.flatMap(({ metric }) => failing(diagnoses?.[metric])),
];

/** Its size is always that of one metric, whichever gates are broken, so that runs compare. */
function faultAt(site: Site, alone: CheckResult, all: Gate[]): Fault[] {
  const isOwn = ({ rule }: Diagnosis): boolean => rule === ruleAt(site);
  const valueAt = ({ metric }: Gate): number => alone.numbers?.[metric]?.value ?? 0;
  const gates = all.filter((gate) => valueAt(gate) > 0 && faultsIn({ diagnoses: alone.diagnoses }, [gate]).some(isOwn));
  if (gates.length === 0)
    return faultsIn(alone, [])
      .filter(isOwn)
      .map((finding) => counted(finding, [site]));
  const finding = failing(alone.diagnoses?.[gates[0].metric]).find(isOwn) as Finding;
  return [{ finding: { ...finding, size: { value: valueAt(gates[0]), unit: gates[0].unit } }, sites: [site], gates }];
}

const counted = (finding: Finding, sites: Site[]): Fault => ({
  finding: { ...finding, size: { value: 1, unit: 'count' } },
  sites,
  gates: [],
});

const sizeAt = ({ finding }: Fault): number => finding.size?.value ?? 0;

/** Each fault of a result alone, largest first: one for each rule, light and object, whatever its shadow falls on. */
export function singleOut(whole: CheckResult, gates: Gate[], sites: Site[], judgeOnly: JudgeOnly): Fault[] {
  const asked = new Set(sites.map(ruleAt));
  const parts = [
    ...sites.flatMap((site) => faultAt(site, judgeOnly(new Set([site])), gates)),
    ...faultsIn(whole, []).flatMap((finding) => (asked.has(finding.rule) ? [] : counted(finding, []))),
  ];
  const faults = new Map<string, Fault>();
  for (const part of parts.sort((a, b) => sizeAt(b) - sizeAt(a))) {
    const first = faults.get(faultKey(part.finding));
    if (!first?.finding.size) faults.set(faultKey(part.finding), part);
    else {
      first.finding.size.value += sizeAt(part);
      first.sites.push(...part.sites);
      first.gates = gates.filter((gate) => first.gates.includes(gate) || part.gates.includes(gate));
    }
  }
  return [...faults.values()].sort((a, b) => sizeAt(b) - sizeAt(a));
}

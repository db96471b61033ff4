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
  /** Absent where it fails at any size. */
  gate?: Gate;
}

const failing = (diagnoses: Diagnosis[] = []): Finding[] =>
  diagnoses.map((diagnosis): Finding => ({ ...diagnosis, verdict: 'fail' })).filter(isFault);

/** The gates that a result's faults break. Of several on one metric, the strictest. */
export function brokenGates({ numbers, diagnoses }: CheckResult, budgets: Budget[]): Gate[] {
  const broken = budgets
    .flatMap((budget) => (budget.label === 'Gated' && budget.bound === 'max' ? budget : []))
    .filter(({ metric, limit }) => !isWithin('max', limit, numbers?.[metric]?.value ?? -Infinity))
    .filter(({ metric }) => failing(diagnoses?.[metric]).length > 0)
    .sort((a, b) => b.limit - a.limit);
  return [...new Map(broken.map((gate) => [gate.metric, gate])).values()];
}

/** A result's faults: those that need no gate, and those behind these gates. */
export const faultsIn = ({ findings = [], diagnoses }: CheckResult, gates: Gate[]): Finding[] => [
  ...findings.filter(isFault),
  ...gates.flatMap(({ metric }) => failing(diagnoses?.[metric])),
];

function faultAt(site: Site, alone: CheckResult, gates: Gate[]): Fault[] {
  const isOwn = ({ rule }: Diagnosis): boolean => rule === ruleAt(site);
  for (const gate of gates) {
    const [finding, value] = [failing(alone.diagnoses?.[gate.metric]).find(isOwn), alone.numbers?.[gate.metric]?.value];
    if (finding && value) return [{ finding: { ...finding, size: { value, unit: gate.unit } }, sites: [site], gate }];
  }
  return faultsIn(alone, [])
    .filter(isOwn)
    .map((finding) => counted(finding, [site]));
}

const counted = (finding: Finding, sites: Site[]): Fault => ({
  finding: { ...finding, size: { value: 1, unit: 'count' } },
  sites,
});

const sizeAt = ({ finding }: Fault): number => finding.size?.value ?? 0;

/** Each fault of a result alone, largest first: one for each rule, light and object, whatever its shadow falls on. */
export function singleOut(whole: CheckResult, gates: Gate[], sites: Site[], judgeOnly: JudgeOnly): Fault[] {
  const rules = new Set(faultsIn(whole, gates).map(({ rule }) => rule));
  const asked = new Set(sites.map(ruleAt));
  const parts = [
    ...sites
      .filter((site) => rules.has(ruleAt(site)))
      .flatMap((site) => faultAt(site, judgeOnly(new Set([site])), gates)),
    ...faultsIn(whole, []).flatMap((finding) => (asked.has(finding.rule) ? [] : counted(finding, []))),
  ];
  const faults = new Map<string, Fault>();
  for (const part of parts.sort((a, b) => sizeAt(b) - sizeAt(a))) {
    const first = faults.get(faultKey(part.finding));
    if (!first?.finding.size) faults.set(faultKey(part.finding), part);
    else {
      first.finding.size.value += sizeAt(part);
      first.sites.push(...part.sites);
    }
  }
  return [...faults.values()].sort((a, b) => sizeAt(b) - sizeAt(a));
}

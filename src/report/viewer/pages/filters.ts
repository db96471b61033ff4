import type { Finding, Verdict } from '../../../model/result/finding.ts';
import type { CaseReport, Report } from '../../../model/result/report.ts';
import { allFindings, findingsOf, findingTitle, type PlacedFinding } from '../../wording.ts';
import { el } from '../dom.ts';
import { amendRoute, currentRoute, type Route } from '../route.ts';
import { verdictMark } from '../widgets/badges.ts';
import { choice } from '../widgets/choice.ts';
import { matchesSearch, searchBox } from '../widgets/search-box.ts';

const OFFERED: Verdict[] = ['fail', 'inconclusive', 'warn', 'pass', 'skipped'];

const wordsOf = (finding: Finding): (string | undefined)[] => {
  const { rule, message, object, others = [], receiver, light, view } = finding;
  return [findingTitle(finding), rule, message, object, ...others, receiver, light, view];
};

export const findingMatches = ({ finding, owner }: PlacedFinding, { search, verdict, kind }: Route): boolean =>
  (!verdict || finding.verdict === verdict) &&
  (!kind || finding.kind === kind) &&
  matchesSearch(search, [owner?.id, ...wordsOf(finding)]);

/** A case is never `warn` itself: that filter finds those that have a warning. */
export function caseMatches(owner: CaseReport, route: Route): boolean {
  const { search, verdict, kind } = route;
  if (verdict && verdict !== 'warn' && owner.verdict !== verdict) return false;
  const ofFindings = { ...route, verdict: verdict === 'warn' ? verdict : undefined };
  if (findingsOf(owner).some((placed) => findingMatches(placed, ofFindings))) return true;
  return !kind && verdict !== 'warn' && matchesSearch(search, [owner.id]);
}

function kindFilter(report: Report, onChange: () => void): HTMLElement | null {
  const kinds = [...new Set(allFindings(report).map(({ finding }) => finding.kind))].sort();
  if (kinds.length < 2) return null;
  const select = el(
    'select',
    { 'aria-label': 'Kind of finding' },
    el('option', { value: '' }, 'Every kind'),
    kinds.map((kind) => el('option', {}, kind)),
  );
  select.value = currentRoute().kind ?? '';
  select.addEventListener('change', () => {
    amendRoute({ kind: select.value });
    onChange();
  });
  return select;
}

/** The controls that narrow the overview. It calls `onChange` at once, and after each change to the route. */
export function filterBar(report: Report, onChange: () => void): HTMLElement {
  const tallies = [undefined, ...OFFERED]
    .map((verdict) => ({ verdict, count: report.cases.filter((owner) => caseMatches(owner, { verdict })).length }))
    .filter(({ verdict, count }) => count > 0 || !verdict);
  const options = tallies.map(({ verdict, count }) => ({
    label: [verdict && verdictMark(verdict), verdict ?? 'all', el('b', {}, String(count))],
    choose(): void {
      if (verdict !== currentRoute().verdict) amendRoute({ verdict });
      onChange();
    },
  }));
  const initial = tallies.findIndex(({ verdict }) => verdict === currentRoute().verdict);
  return el(
    'div',
    { class: 'filters', role: 'search' },
    choice('Verdict', options, Math.max(0, initial)),
    kindFilter(report, onChange),
    searchBox('Search scenes, objects, rules', onChange),
  );
}

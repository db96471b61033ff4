import type { Audit, AuditEntry } from '../../../model/result/audit.ts';
import { mapNumbers, type TraceDetails } from '../../../model/result/details/trace.ts';
import { formatAmount } from '../../../model/result/format-amount.ts';
import type { Label } from '../../../model/result/quantity.ts';
import type { CaseReport } from '../../../model/result/report.ts';
import { counted } from '../../wording.ts';
import { type Child, el, fill } from '../dom.ts';
import { currentRoute, linkTo } from '../route.ts';
import { labelBadge, verdictBadge } from '../widgets/badges.ts';
import { choice } from '../widgets/choice.ts';
import { origin } from '../widgets/origin.ts';
import { matchesSearch, searchBox } from '../widgets/search-box.ts';
import { pageHead } from '../widgets/section.ts';
import { table } from '../widgets/table.ts';

const LABELS: Label[] = ['Authored', 'Derived', 'Measured', 'Gated'];
const BOUND_SIGNS = { max: '≤ ', min: '≥ ', tolerance: '± ' };

function explanation(entry: AuditEntry): Child {
  const { problem, verdict, margin, unit, edited } = entry;
  return [
    problem && el('p', {}, verdictBadge('fail', problem)),
    origin(entry, entry.provenance),
    verdict &&
      el('p', {}, verdictBadge(verdict), typeof margin === 'number' && ` margin ${formatAmount(margin, unit)}`),
    edited && el('p', {}, verdictBadge('warn', 'edited after the capture')),
  ];
}

const auditTable = (entries: AuditEntry[]): HTMLElement | null =>
  table(entries, [
    { title: 'Number', kind: 'name', cell: ({ name }) => name },
    {
      title: 'Of',
      cell: (entry) => (entry.case ? el('a', { href: linkTo({ case: entry.case }) }, entry.case) : 'config'),
    },
    {
      title: 'Value',
      kind: 'number',
      cell: ({ bound, value, unit }) => [bound && BOUND_SIGNS[bound], formatAmount(value, unit)],
    },
    { title: 'Label', cell: ({ label }) => labelBadge(label) },
    { title: 'Source', kind: 'prose', cell: explanation },
  ]);

/** The report keeps a case's gates and numbers in the case, and repeats in the audit only those that fail it. */
function soundEntries({ id, budgets, numbers, provenance, details }: CaseReport, problems: AuditEntry[]): AuditEntry[] {
  const gates = budgets.map(
    (budget): AuditEntry => ({
      ...budget,
      name: budget.metric,
      case: id,
      value: budget.limit,
      source: budget.why,
    }),
  );
  const measures = [...Object.entries(numbers), ...mapNumbers((details.trace as TraceDetails | undefined)?.maps)]
    .filter(([name]) => !problems.some((entry) => entry.case === id && entry.name === name))
    .map(([name, number]) => ({
      ...number,
      name,
      case: id,
      provenance: (number.label === 'Measured' && provenance) || undefined,
    }));
  return [...gates, ...measures];
}

/** Every consequential number, those that fail the audit first. */
export function auditPage({ verdict, entries }: Audit, cases: CaseReport[]): Child {
  const problems = entries.filter(({ problem }) => problem);
  const ordered = [
    ...problems,
    ...entries.filter(({ problem }) => !problem),
    ...cases.flatMap((owner) => soundEntries(owner, problems)),
  ];
  const results = el('div', {});
  let wanted: Label | undefined;

  function showResults(): void {
    const { search } = currentRoute();
    const matching = ordered.filter(
      (entry) => (!wanted || entry.label === wanted) && matchesSearch(search, [entry.name, entry.case, entry.source]),
    );
    fill(results, auditTable(matching) ?? el('p', { class: 'card empty' }, 'No number matches.'));
  }

  const options = [undefined, ...LABELS].map((label) => ({
    label: [label ?? 'all', el('b', {}, String(ordered.filter((entry) => !label || entry.label === label).length))],
    choose(): void {
      wanted = label;
      showResults();
    },
  }));
  const title =
    verdict === 'pass'
      ? 'Every number is what its label says'
      : `${counted(problems.length, 'number')} failed the audit`;
  return [
    pageHead(verdict, title, ['The audit checks labels, formulas and provenance. It does not judge the shadows.']),
    el('div', { class: 'filters', role: 'search' }, choice('Label', options), searchBox('Search numbers', showResults)),
    results,
  ];
}

import type { Verdict } from '../../../model/result/finding.ts';
import type { CaseReport, Report } from '../../../model/result/report.ts';
import { faultCommands, faultName, fixedFaultsOf } from '../../excuses.ts';
import { withArguments } from '../../shell.ts';
import { allFindings, describeRun, headline, needsAttention, type PlacedFinding } from '../../wording.ts';
import { type Child, el, fill } from '../dom.ts';
import { findingThumbnail } from '../pictures/album.ts';
import { currentRoute, linkTo, linkToFinding } from '../route.ts';
import { approval, copyable } from '../widgets/copyable.ts';
import { findingCard } from '../widgets/finding-card.ts';
import { paged } from '../widgets/paged.ts';
import { pageHead, section } from '../widgets/section.ts';
import { caseMatches, filterBar, findingMatches } from './filters.ts';
import { caseGrid } from './grid.ts';
import { caseSummary } from './summary.ts';

const FAILURES_PER_PAGE = 8;
const OTHERS_PER_PAGE = 3;

function findingRow(placed: PlacedFinding): HTMLElement {
  const { owner } = placed;
  const picture = findingThumbnail(placed);
  return el(
    'div',
    { class: 'card finding-row' },
    findingCard(placed, owner && el('a', { class: 'case-link', href: linkTo({ case: owner.id }) }, owner.id)),
    picture && el('a', { href: linkToFinding(placed), tabindex: -1 }, picture),
  );
}

function findingList(findings: PlacedFinding[], pageSize = FAILURES_PER_PAGE): Child {
  if (findings.length === 0) return null;
  const list = el('div', { class: 'stack' });
  return [list, paged(list, findings, pageSize, findingRow)];
}

/** It approves no case that the filters hide. */
function commandFor({ cases, approveCommand, approvePrefix }: Report, shown: CaseReport[]): string | undefined {
  if (shown.length === cases.length) return approveCommand;
  const ids = shown.flatMap((owner) => (owner.approveCommand ? owner.id : []));
  const isWindows = navigator.userAgent.includes('Windows');
  return approvePrefix && ids.length > 0 ? withArguments(approvePrefix, ids, isWindows) : undefined;
}

/** The verdict, what broke, and every case. What is said of the run as a whole stays on top under any filter. */
export function overviewPage(report: Report): Child {
  const findings = allFindings(report).filter(({ finding }) => needsAttention(finding));
  const results = el('div', {});

  function showResults(): void {
    const route = currentRoute();
    const matching = findings.filter((placed) => placed.owner && findingMatches(placed, route));
    const changed = matching.filter(({ finding }) => finding.kind === 'golden');
    const broken = matching.filter(({ finding }) => finding.kind !== 'golden');
    const listOf = (verdict: Verdict, pageSize: number, among = matching): Child =>
      findingList(
        among.filter(({ finding }) => finding.verdict === verdict),
        pageSize,
      );
    const shown = report.cases.filter((owner) => caseMatches(owner, route));
    const fixed = shown.flatMap((owner) =>
      fixedFaultsOf(owner).map((fault) => el('li', {}, `${owner.id}: ${faultName(fault)}`)),
    );
    const excused = allFindings(report).filter((placed) => placed.finding.excuse && findingMatches(placed, route));
    const grid = caseGrid(shown);
    fill(
      results,
      section('What broke', listOf('fail', FAILURES_PER_PAGE, broken)),
      section('What changed', listOf('fail', OTHERS_PER_PAGE, changed)),
      section('What could not be judged', listOf('inconclusive', OTHERS_PER_PAGE)),
      section('What was fixed', fixed.length > 0 && el('ul', { class: 'card notes' }, fixed)),
      shown.length === report.cases.length && faultCommands(report).map(([lead, command]) => copyable(lead, command)),
      approval(commandFor(report, shown)),
      section('Cases', grid ?? el('p', { class: 'card empty' }, 'No case matches.')),
      section('Known and waived faults', findingList(excused, OTHERS_PER_PAGE)),
      section('Warnings', listOf('warn', OTHERS_PER_PAGE)),
    );
  }

  const captured = new Date(report.capturedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return [
    pageHead(report.verdict, headline(report), [...describeRun(report), captured, `exit ${report.exitCode}`]),
    report.cases.length > 1 && section('Summary', caseSummary(report.cases)),
    section('The run', findingList(findings.filter(({ owner }) => !owner))),
    filterBar(report, showResults),
    results,
  ];
}

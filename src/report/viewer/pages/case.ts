import type { CaseReport } from '../../../model/result/report.ts';
import { describeEnvironments } from '../../wording.ts';
import { budgetTable } from '../case/budgets.ts';
import { caseFindings } from '../case/findings.ts';
import { framePlots } from '../case/frames.ts';
import { keyFigures, numberTables } from '../case/numbers.ts';
import { workloadSections } from '../case/workload.ts';
import { button, type Child, el } from '../dom.ts';
import { albumsOf } from '../pictures/album.ts';
import { gallery } from '../pictures/gallery.ts';
import { linkTo } from '../route.ts';
import { verdictBadge } from '../widgets/badges.ts';
import { approval } from '../widgets/copyable.ts';
import { pageHead, section } from '../widgets/section.ts';

function neighbours(owner: CaseReport, cases: CaseReport[]): Child {
  const index = cases.indexOf(owner);
  const link = (other: CaseReport | undefined, text: string, key: string): Child =>
    other &&
    el('a', { class: 'quiet', href: linkTo({ case: other.id }), title: other.id, 'aria-keyshortcuts': key }, text);
  return el(
    'nav',
    { 'aria-label': 'Cases' },
    link(cases[index - 1], '← Previous', '['),
    link(cases[index + 1], 'Next →', ']'),
  );
}

function notesOf({ notes, checks }: CaseReport): Child {
  const excuses = checks.flatMap(({ id, verdict, reason }) =>
    reason ? `The ${id} check is ${verdict}: ${reason}` : [],
  );
  const items = [...notes, ...excuses].map((note) => el('li', {}, note));
  return items.length > 0 && el('ul', { class: 'card notes' }, items);
}

function contentsOf(body: HTMLElement): HTMLElement {
  const jumps = [...body.querySelectorAll('section')].map((part) =>
    button(part.ariaLabel, () => part.scrollIntoView(), { class: 'quiet' }),
  );
  return el('nav', { class: 'contents', 'aria-label': 'On this page' }, jumps);
}

/** All that is known of one case. `cases` is the order in which Previous and Next walk. */
export function casePage(owner: CaseReport, cases: CaseReport[]): Child {
  const checks = owner.checks.map(({ id, verdict, reason }) => el('li', { title: reason }, verdictBadge(verdict, id)));
  const exhibited = new Set(owner.findings.map(({ picture }) => picture));
  const otherAlbums = albumsOf(owner).filter((album) => !album.some(({ file }) => exhibited.has(file)));
  const about = [owner.source, ...describeEnvironments([owner]), owner.environment?.browser];
  const body = el(
    'div',
    {},
    section('Findings', caseFindings(owner), approval(owner.approveCommand)),
    keyFigures(owner),
    section('Pictures', gallery(otherAlbums)),
    section('Frames', framePlots(owner)),
    section('Budgets', budgetTable(owner.budgets)),
    workloadSections(owner),
    section('Numbers', numberTables(owner)),
    section('Notes', notesOf(owner)),
  );
  return [
    pageHead(owner.verdict, owner.id, about, neighbours(owner, cases)),
    el('ul', { class: 'checks', 'aria-label': 'Checks' }, checks),
    contentsOf(body),
    body,
  ];
}

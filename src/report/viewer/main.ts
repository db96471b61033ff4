import type { CaseReport, Report } from '../../model/result/report.ts';
import { faultyCasesFirst } from '../../model/result/verdict.ts';
import { button, type Child, el, fill } from './dom.ts';
import { followWatch, liveVersion } from './live.ts';
import { auditPage } from './pages/audit.ts';
import { casePage } from './pages/case.ts';
import { changesPage } from './pages/changes.ts';
import { comparePage } from './pages/compare.ts';
import { faultPage } from './pages/fault.ts';
import { overviewPage } from './pages/overview.ts';
import { tunePage } from './pages/tune.ts';
import { upgradesPage } from './pages/upgrades.ts';
import { changePlace, findingAt, returnTo } from './places.ts';
import { currentRoute, linkTo } from './route.ts';
import { listenForShortcuts, revealFinding, shortcutList } from './shortcuts.ts';
import { recallTheme, switchTheme } from './theme.ts';
import { pageHead } from './widgets/section.ts';

let cases: CaseReport[];
let pages: Map<string, () => Child>;
const tabs = el('nav', { 'aria-label': 'Pages' });

/** Takes in the report that the document holds. */
function load(): Report {
  const report: Report = JSON.parse(document.getElementById('report')?.textContent ?? '');
  const { against, audit, comparisons, proofs = [], tunings, upgrades } = report;
  cases = [...report.cases.toSorted(faultyCasesFirst), ...proofs];
  pages = new Map([['overview', () => overviewPage(report)]]);
  if (against) pages.set('changes', () => changesPage(report, against));
  if (comparisons?.length) pages.set('compare', () => comparePage(comparisons, report.cases));
  if (tunings?.length) pages.set('tune', () => tunePage(tunings, proofs));
  if (upgrades?.length) pages.set('upgrades', () => upgradesPage(upgrades, cases));
  if (audit) pages.set('audit', () => auditPage(audit, report.cases));
  fill(
    tabs,
    [...pages.keys()].map((page) =>
      el('a', { href: linkTo({ page }), 'aria-keyshortcuts': page === 'overview' ? 'o' : null }, page),
    ),
  );
  return report;
}

const report = load();
const main = el('main', { tabindex: -1 });

const lostPictures = el(
  'p',
  { class: 'card lost-pictures', role: 'alert', hidden: '' },
  'Pictures are missing. They are in the folder evidence, which belongs beside this file: unzip the whole artifact.',
);
// An image's error does not bubble.
main.addEventListener('error', () => liveVersion() || lostPictures.removeAttribute('hidden'), true);

function showRoute(): void {
  const route = currentRoute();
  const place = changePlace();
  // The point of a comparison is its decision; the faults of its losers are expected.
  const usualPage =
    ['changes', 'compare', 'tune'].find((page) => pages.has(page) && location.hash === '' && !liveVersion()) ??
    'overview';
  // A page may come and go from one save to the next.
  const asked = liveVersion() && !pages.has(route.page ?? '') ? undefined : route.page;
  const page = route.case || route.fault ? undefined : (asked ?? usualPage);
  const owner = cases.find(({ id }) => id === route.case);
  const content = owner ? casePage(owner, cases) : page ? pages.get(page)?.() : faultPage(route.fault ?? '');
  fill(main, content ?? pageHead(null, 'Not in this report', [route.case ?? route.fault ?? page]));
  for (const tab of tabs.children) tab.ariaCurrent = tab.textContent === page ? 'page' : null;
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  if (place) returnTo(place);
  else revealFinding(findingAt(linkTo({ case: route.case, finding: route.finding })));
}

document.body.append(
  el(
    'header',
    { class: 'top' },
    el(
      'a',
      { class: 'brand', href: linkTo({ page: 'overview' }), title: `Version ${report.shadowcheck}` },
      'shadowcheck',
    ),
    tabs,
    shortcutList(),
    button('Theme', switchTheme, { class: 'quiet', 'aria-keyshortcuts': 't' }),
  ),
  lostPictures,
  main,
);
recallTheme();
addEventListener('hashchange', showRoute);
listenForShortcuts();
showRoute();
if (liveVersion())
  followWatch(report, () => {
    const next = load();
    showRoute();
    return next;
  });

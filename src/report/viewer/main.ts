import type { Report } from '../../model/result/report.ts';
import { worstFirst } from '../../model/result/verdict.ts';
import { button, type Child, el, fill } from './dom.ts';
import { auditPage } from './pages/audit.ts';
import { casePage } from './pages/case.ts';
import { comparePage } from './pages/compare.ts';
import { overviewPage } from './pages/overview.ts';
import { upgradesPage } from './pages/upgrades.ts';
import { currentRoute, linkTo } from './route.ts';
import { listenForShortcuts, revealFinding, shortcutList } from './shortcuts.ts';
import { pageHead } from './widgets/section.ts';

const report: Report = JSON.parse(document.getElementById('report')?.textContent ?? '');
const { audit, comparisons, upgrades } = report;
const cases = report.cases.toSorted(worstFirst);

const pages = new Map<string, () => Child>([['overview', () => overviewPage(report)]]);
if (comparisons?.length) pages.set('compare', () => comparePage(comparisons));
if (upgrades?.length) pages.set('upgrades', () => upgradesPage(upgrades, cases));
if (audit) pages.set('audit', () => auditPage(audit, cases));

const tabs = [...pages.keys()].map((page) =>
  el('a', { href: linkTo({ page }), 'aria-keyshortcuts': page === 'overview' ? 'o' : null }, page),
);
const main = el('main', { tabindex: -1 });

function switchTheme(): void {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = dark ? 'light' : 'dark';
}

function showRoute(): void {
  const route = currentRoute();
  // The point of a comparison is its decision; the faults of its losers are expected.
  const usualPage = pages.has('compare') && location.hash === '' ? 'compare' : 'overview';
  const page = route.case ? undefined : (route.page ?? usualPage);
  const owner = cases.find(({ id }) => id === route.case);
  const content = owner ? casePage(owner, cases) : page && pages.get(page)?.();
  fill(main, content ?? pageHead(null, 'Not in this report', [route.case ?? page]));
  for (const tab of tabs) tab.ariaCurrent = tab.textContent === page ? 'page' : null;
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  const link = linkTo({ case: route.case, finding: route.finding });
  revealFinding([...main.querySelectorAll<HTMLElement>('.finding')].find(({ dataset }) => dataset.link === link));
}

document.body.append(
  el(
    'header',
    { class: 'top' },
    el('a', { class: 'brand', href: '#', title: `Version ${report.shadowcheck}` }, 'shadowcheck'),
    el('nav', { 'aria-label': 'Pages' }, tabs),
    shortcutList(),
    button('Theme', switchTheme, { class: 'quiet', 'aria-keyshortcuts': 't' }),
  ),
  main,
);
addEventListener('hashchange', showRoute);
listenForShortcuts();
showRoute();

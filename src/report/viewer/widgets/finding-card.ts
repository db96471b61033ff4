import { findingTitle, formatHint, type PlacedFinding, whereabouts } from '../../wording.ts';
import { type Child, el } from '../dom.ts';
import { linkTo, linkToFinding } from '../route.ts';
import { verdictMark } from './badges.ts';

/** What broke, where, and what to do. Its title links to it alone; `aside` ends its first line. */
export function findingCard(placed: PlacedFinding, aside: Child): HTMLElement {
  const { finding } = placed;
  const link = linkToFinding(placed);
  const hint = formatHint<Child>(finding.hint, String, (code) => el('code', {}, code));
  const names = whereabouts(finding).map(([what, name]) => el('div', {}, el('dt', {}, what), el('dd', {}, name)));
  return el(
    'article',
    { class: 'finding', 'data-verdict': finding.verdict, 'data-link': link, tabindex: -1 },
    el(
      'header',
      {},
      verdictMark(finding.verdict),
      el('h3', {}, el('a', { href: link }, findingTitle(finding))),
      el('code', {}, finding.rule),
      aside,
    ),
    el('p', { class: 'message' }, finding.message),
    names.length > 0 && el('dl', { class: 'whereabouts' }, names),
    finding.hint && el('p', { class: 'hint' }, el('strong', {}, 'What to do'), hint),
    el('a', { class: 'manual-link', href: linkTo({ fault: finding.kind }) }, 'Causes and fixes'),
  );
}

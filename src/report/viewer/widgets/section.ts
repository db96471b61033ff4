import type { Verdict } from '../../../model/result/finding.ts';
import { type Child, el } from '../dom.ts';
import { facts, verdictMark } from './badges.ts';

/** Null where there is nothing to show. */
export function section(title: string, ...children: Child[]): HTMLElement | null {
  const element = el('section', { 'aria-label': title }, el('h2', {}, title), children);
  return element.childNodes.length > 1 ? element : null;
}

/** Content that is made only when somebody asks to see it. */
export function disclosure(summary: Child, content: () => Child): HTMLDetailsElement {
  const element = el('details', {}, el('summary', {}, summary));
  const fillOnce = (): unknown => element.childNodes.length > 1 || element.append(el('div', {}, content()));
  // `toggle` comes a task late, after the page has been scrolled back to where it was.
  for (const type of ['click', 'toggle']) element.addEventListener(type, fillOnce);
  return element;
}

export const pageHead = (verdict: Verdict | null, title: string, about: Child[], aside?: Child): HTMLElement =>
  el(
    'header',
    { class: 'page-head' },
    verdict && verdictMark(verdict),
    el('div', {}, el('h1', {}, title), facts(about)),
    aside,
  );

/** A list of closed tables, each with a word on how much it holds. */
export function folds(items: { title: string; size: string; content(): Child }[]): HTMLElement | null {
  const closed = items.map(({ title, size, content }) =>
    disclosure([title, el('span', { class: 'muted' }, size)], content),
  );
  return closed.length > 0 ? el('div', { class: 'card folds' }, closed) : null;
}

import type { Verdict } from '../../../model/result/finding.ts';
import type { Label } from '../../../model/result/quantity.ts';
import { type Child, el } from '../dom.ts';

// Each verdict has a shape of its own, so that colour never carries it alone.
const GLYPHS: Record<Verdict, string> = { fail: '✕', inconclusive: '?', warn: '!', pass: '✓', skipped: '–' };

export const verdictMark = (verdict: Verdict): HTMLElement =>
  el('span', { class: 'mark', 'data-verdict': verdict, role: 'img', 'aria-label': verdict }, GLYPHS[verdict]);

export const verdictBadge = (verdict: Verdict, text: Child = verdict): HTMLElement =>
  el('span', { class: 'badge', 'data-verdict': verdict }, verdictMark(verdict), text);

export const labelBadge = (label: Label | null): HTMLElement => el('span', { class: 'label' }, label ?? 'No label');

/** A line of small facts. */
export const facts = (items: Child[]): HTMLElement =>
  el(
    'p',
    { class: 'facts' },
    items.filter(Boolean).map((item) => el('span', {}, item)),
  );

function swatch(colour: string, meaning: string): HTMLElement {
  const patch = el('i', { class: 'swatch' });
  patch.style.backgroundColor = colour;
  return el('li', {}, patch, meaning);
}

export type Legend = { colour: string; meaning: string }[];

export const legend = (entries: Legend): HTMLElement =>
  el(
    'ul',
    { class: 'legend' },
    entries.map(({ colour, meaning }) => swatch(colour, meaning)),
  );

import type { Verdict } from '../../../model/result/finding.ts';
import { el } from '../dom.ts';

/** How much of a limit is used. */
export function meter(used: number, limit: number, verdict: Verdict): HTMLElement {
  const share = used > 0 ? Math.min(1, used / limit) : 0;
  const bar = el('i', {});
  bar.style.width = `${share * 100}%`;
  return el('span', { class: 'meter', 'data-verdict': verdict, 'aria-hidden': true }, bar);
}

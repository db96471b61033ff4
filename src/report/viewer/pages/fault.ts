import { el } from '../dom.ts';

/** docs/faults as HTML, which the build puts here. Nothing of a run is in it. */
declare const FAULT_PAGES: [kind: string, html: string][];

export function faultPage(kind: string): HTMLElement | undefined {
  const html = new Map(FAULT_PAGES).get(kind);
  return html ? Object.assign(el('article', { class: 'manual' }), { innerHTML: html }) : undefined;
}

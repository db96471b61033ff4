import { button, el } from '../dom.ts';

const CONFIRMATION_MS = 1500;

export function copyButton(label: string, text: string): HTMLButtonElement {
  const element = button(
    label,
    async () => {
      element.textContent = await navigator.clipboard.writeText(text).then(
        () => 'Copied',
        () => 'Not allowed',
      );
      setTimeout(() => element.replaceChildren(label), CONFIRMATION_MS);
    },
    { class: 'quiet', 'aria-live': 'polite' },
  );
  return element;
}

/** A command or lines of config to take away. */
export const copyable = (lead: string, code: string): HTMLElement =>
  el('div', { class: 'copyable' }, el('p', {}, lead), el('div', {}, el('pre', {}, code), copyButton('Copy', code)));

export const approval = (command: string | undefined): HTMLElement | null =>
  command ? copyable('If the new pictures and measurements are right, make them the baselines:', command) : null;

import { button, el } from './dom.ts';

const KEYS = {
  'j  k': 'Next and previous finding',
  Enter: 'Open the finding',
  ']  [': 'Next and previous case',
  o: 'Overview',
  '/': 'Search; Enter or Escape leaves the box',
  '+  -  0': 'Zoom a focused picture or plot; arrows move in it, faster in a picture with Shift',
  s: 'Next spike in the plots',
  t: 'Light or dark',
  '?': 'This list',
};

export function shortcutList(): HTMLElement[] {
  const rows = Object.entries(KEYS).map(([keys, does]) => [
    el(
      'dt',
      {},
      keys.split('  ').map((key) => el('kbd', {}, key)),
    ),
    el('dd', {}, does),
  ]);
  const dialog = el(
    'dialog',
    { class: 'card', 'aria-label': 'Keys', closedby: 'any' },
    el('dl', {}, rows),
    button('Close', () => dialog.close(), { class: 'quiet' }),
  );
  return [button('Keys', () => dialog.showModal(), { class: 'quiet', 'aria-keyshortcuts': '?' }), dialog];
}

export function revealFinding(card: HTMLElement | undefined): void {
  card?.focus({ preventScroll: true });
  const exhibit = card?.closest('.exhibit');
  (exhibit && exhibit.clientHeight < innerHeight ? exhibit : card)?.scrollIntoView({
    block: exhibit ? 'start' : 'center',
  });
}

function stepFinding(step: number): void {
  const cards = [...document.querySelectorAll<HTMLElement>('.finding')];
  revealFinding(cards[cards.findIndex((card) => card.contains(document.activeElement)) + step]);
}

/** A control declares its key in `aria-keyshortcuts`, so that one attribute both announces it and binds it. */
export function listenForShortcuts(): void {
  document.addEventListener('keydown', (event) => {
    const { key } = event;
    const target = event.target as HTMLElement;
    if (event.metaKey || (event.ctrlKey && !event.altKey) || event.isComposing) return;
    if (target.matches('[type=search]')) {
      if (key !== 'Escape' && key !== 'Enter') return;
      // Escape would also empty it.
      event.preventDefault();
      target.closest('main')?.focus({ preventScroll: true });
      return;
    }
    if (key === 'j' || key === 'k') stepFinding(key === 'j' ? 1 : -1);
    if (key === 'Enter' && target.dataset.link) location.hash = target.dataset.link;
    const control = document.querySelector<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
    if (!control) return;
    event.preventDefault();
    control.focus();
    control.click();
  });
}

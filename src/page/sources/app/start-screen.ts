import type { StartControl } from '../../../model/protocol/app.ts';

const START_WORDS = /^\W*((click|tap|press)\b.*\bto )?(start|play|enter|begin|launch|explore|new game)\b/i;
const START_KEY = /\bpress (any key|enter|space)/i;
/** A longer text is a sentence about the app. */
const LONGEST_LABEL = 40;

/** What takes a visitor elsewhere, or sends something, starts nothing here. */
function leavesThePage(element: Element): boolean {
  const link = element.closest<HTMLAnchorElement>('a[href^="http"], a[href^="//"], a[target], a[download]');
  return Boolean(element.closest('form') || (link && (link.origin !== location.origin || link.target)));
}

/** The controls in the window whose words ask a visitor to start, the likeliest first. */
export function startControls(): StartControl[] {
  const found: (StartControl & { looksClickable: boolean })[] = [];
  for (const element of document.querySelectorAll('body *')) {
    const label = (element.textContent ?? '').trim().replace(/\s+/g, ' ');
    if (label.length > LONGEST_LABEL || !(START_WORDS.test(label) || START_KEY.test(label))) continue;
    if ([...element.children].some(({ textContent }) => textContent?.trim() === element.textContent?.trim())) continue;
    const { x, y, width, height } = element.getBoundingClientRect();
    const point: [number, number] = [x + width / 2, y + height / 2];
    const isShown = element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (!isShown || !element.contains(document.elementFromPoint(...point))) continue;
    if (leavesThePage(element) || element.closest(':disabled')) continue;
    const key = START_KEY.exec(label)?.[1].toLowerCase();
    const looksClickable = Boolean(element.closest('button, a')) || getComputedStyle(element).cursor === 'pointer';
    if (!key && !looksClickable && !/^\W*(click|tap)/i.test(label)) continue;
    found.push({ label, point, key: key && (key === 'space' ? 'Space' : 'Enter'), looksClickable });
  }
  return found.sort((a, b) => Number(b.looksClickable) - Number(a.looksClickable));
}

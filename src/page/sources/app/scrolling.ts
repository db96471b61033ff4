import { realAnimationFrame } from '../../runtime/clock.ts';

/** A smaller panel that scrolls is a list or a menu, and not the page. */
const LEAST_WINDOW_SHARE = 0.5;
/** A page with less than this to scroll has only a margin too many. */
const LEAST_SCREENS = 0.5;

const screensOf = ({ scrollHeight, clientHeight, scrollWidth, clientWidth }: Element): number =>
  Math.max(scrollHeight / clientHeight, scrollWidth / clientWidth) - 1;

function scrollsThePage(element: Element): boolean {
  const isLarge = element.clientWidth * element.clientHeight >= LEAST_WINDOW_SHARE * innerWidth * innerHeight;
  if (!isLarge || screensOf(element) < LEAST_SCREENS) return false;
  if (element !== document.scrollingElement) return /auto|scroll/.test(getComputedStyle(element).overflow);
  return [element, document.body].every((each) => !/hidden|clip/.test(getComputedStyle(each).overflowY));
}

const scroller = (): Element | undefined => [...document.querySelectorAll('*')].find(scrollsThePage);

/** How far a visitor can scroll, in windows. */
export function screensToScroll(): number {
  const element = scroller();
  return element ? screensOf(element) : 0;
}

/** Scroll events and intersection observers come with the browser's own frames. */
async function letPageHear(): Promise<void> {
  for (let frame = 0; frame < 2; frame++) await new Promise(realAnimationFrame);
}

/** To that many windows from the start, downwards or sideways. */
export async function scrollTo(screens: number): Promise<void> {
  const element = scroller();
  element?.scrollTo({ top: screens * element.clientHeight, left: screens * element.clientWidth, behavior: 'instant' });
  await letPageHear();
}

/** As a mouse wheel in the middle of the window does, which an app may answer in a way of its own. */
export async function turnWheel(screens: number): Promise<void> {
  const [clientX, clientY, deltaY] = [innerWidth / 2, innerHeight / 2, screens * innerHeight];
  const event = new WheelEvent('wheel', { clientX, clientY, deltaY, bubbles: true, cancelable: true, composed: true });
  if ((document.elementFromPoint(clientX, clientY) ?? document).dispatchEvent(event))
    scroller()?.scrollBy({ top: deltaY, left: screens * innerWidth, behavior: 'instant' });
  await letPageHear();
}

export function isInWindow(element: Element): boolean {
  const { top, bottom, left, right } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight && right > 0 && left < innerWidth;
}

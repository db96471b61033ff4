/** Where the reader was on a page: enough to draw it again as they left it. */
interface Place {
  scrollY: number;
  /** How far each list was paged, and which folds were open. */
  pagesAdded: number[];
  opened: boolean[];
  finding?: string;
  /** The picture that was in sight, and how far down the window. What lies above it may change with a save. */
  anchor?: [picture: string | undefined, top: number];
  /** The control that had the focus, and which of its likes it was. */
  focus?: [label: string, index: number];
}

const places = new Map<number, Place>();
let current: number | undefined;
/** Where a page that had become too short left the reader, and where they had been. */
let fallen = { to: -1, from: 0 };
history.scrollRestoration = 'manual';

const pagers = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('main .more')];
const folds = (): HTMLDetailsElement[] => [...document.querySelectorAll<HTMLDetailsElement>('main details')];
const viewers = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('main .viewer')];
function pixelsInSight(element: Element): number {
  const { top, bottom } = element.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0);
}
const labelOf = (control: Element): string => control.ariaLabel ?? control.textContent;
const controlsCalled = (label: string): HTMLElement[] =>
  [...document.querySelectorAll<HTMLElement>('main :is(button, input, select, .stage)')].filter(
    (each) => labelOf(each) === label,
  );

/** Call it while the old page is still drawn. Returns the place of the new one, if the reader has been there. */
export function changePlace(): Place | undefined {
  const focused = document.querySelector<HTMLElement>('main :focus') ?? undefined;
  const seen = viewers().toSorted((a, b) => pixelsInSight(b) - pixelsInSight(a))[0];
  if (current !== undefined) {
    places.set(current, {
      scrollY: scrollY === fallen.to ? fallen.from : scrollY,
      anchor: seen && pixelsInSight(seen) > 0 ? [seen.dataset.picture, seen.getBoundingClientRect().top] : undefined,
      focus: focused && [labelOf(focused), controlsCalled(labelOf(focused)).indexOf(focused)],
      pagesAdded: pagers().map(({ dataset }) => Number(dataset.pagesAdded ?? 0)),
      opened: folds().map(({ open }) => open),
      finding: document.activeElement?.closest<HTMLElement>('.finding')?.dataset.link,
    });
  }
  current = history.state ?? Math.random();
  history.replaceState(current, '');
  return places.get(current as number);
}

export function returnTo({ scrollY: top, pagesAdded, opened, finding, focus, anchor }: Place): void {
  for (const [index, pager] of pagers().entries()) for (let page = 0; page < pagesAdded[index]; page++) pager.click();
  for (const [index, fold] of folds().entries()) if (opened[index]) fold.querySelector('summary')?.click();
  ((focus && controlsCalled(focus[0])[focus[1]]) ?? findingAt(finding))?.focus({ preventScroll: true });
  scrollTo(0, top);
  const shifts = viewers().flatMap((viewer) =>
    anchor && viewer.dataset.picture === anchor[0] ? viewer.getBoundingClientRect().top - anchor[1] : [],
  );
  const [least] = shifts.sort((a, b) => Math.abs(a) - Math.abs(b));
  scrollBy(0, least ?? 0);
  fallen = { to: scrollY, from: least === undefined ? top : scrollY };
}

export const findingAt = (link: string | undefined): HTMLElement | undefined =>
  [...document.querySelectorAll<HTMLElement>('.finding')].find(({ dataset }) => dataset.link === link);

/** Where the reader was on a page: enough to draw it again as they left it. */
interface Place {
  scrollY: number;
  /** How far each list was paged, and which folds were open. */
  pagesAdded: number[];
  opened: boolean[];
  finding?: string;
}

const places = new Map<number, Place>();
let current: number | undefined;
history.scrollRestoration = 'manual';

const pagers = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('main .more')];
const folds = (): HTMLDetailsElement[] => [...document.querySelectorAll<HTMLDetailsElement>('main details')];

/** Call it while the old page is still drawn. Returns the place of the new one, if Back or Forward led to it. */
export function changePlace(): Place | undefined {
  if (current !== undefined) {
    places.set(current, {
      scrollY,
      pagesAdded: pagers().map(({ dataset }) => Number(dataset.pagesAdded ?? 0)),
      opened: folds().map(({ open }) => open),
      finding: document.activeElement?.closest<HTMLElement>('.finding')?.dataset.link,
    });
  }
  current = history.state ?? Math.random();
  history.replaceState(current, '');
  return places.get(current as number);
}

export function returnTo({ scrollY, pagesAdded, opened, finding }: Place): void {
  for (const [index, pager] of pagers().entries()) for (let page = 0; page < pagesAdded[index]; page++) pager.click();
  for (const [index, fold] of folds().entries()) if (opened[index]) fold.querySelector('summary')?.click();
  findingAt(finding)?.focus({ preventScroll: true });
  scrollTo(0, scrollY);
}

export const findingAt = (link: string | undefined): HTMLElement | undefined =>
  [...document.querySelectorAll<HTMLElement>('.finding')].find(({ dataset }) => dataset.link === link);

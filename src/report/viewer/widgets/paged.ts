import { button } from '../dom.ts';

/**
 * Puts the first `pageSize` items in `parent`, so that a long list costs no more to open than a short one.
 * Returns the button that adds the next page; it hides once all are shown.
 */
export function paged<Item>(
  parent: HTMLElement,
  items: Item[],
  pageSize: number,
  render: (item: Item) => HTMLElement,
): HTMLElement {
  let shown = 0;
  const more = button('', () => addPage()[0].querySelector<HTMLElement>('a, summary')?.focus(), { class: 'more' });

  function addPage(): HTMLElement[] {
    const page = items.slice(shown, shown + pageSize).map(render);
    parent.append(...page);
    more.dataset.pagesAdded = String(shown / pageSize);
    shown += page.length;
    more.textContent = `Show more (${items.length - shown} left)`;
    more.hidden = shown === items.length;
    return page;
  }

  addPage();
  return more;
}

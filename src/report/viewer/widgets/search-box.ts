import { el } from '../dom.ts';
import { amendRoute, currentRoute } from '../route.ts';

/** Whether every word searched for is somewhere in these texts. */
export function matchesSearch(search: string | undefined, texts: (string | null | undefined)[]): boolean {
  if (!search) return true;
  const haystack = texts.join('\n').toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => haystack.includes(word));
}

/** Keeps its words in the route, so that a filtered page can be linked to and come back to. */
export function searchBox(prompt: string, onChange: () => void): HTMLInputElement {
  const input = el('input', { type: 'search', placeholder: prompt, 'aria-label': prompt, 'aria-keyshortcuts': '/' });
  input.value = currentRoute().search ?? '';
  input.addEventListener('input', () => {
    amendRoute({ search: input.value });
    onChange();
  });
  return input;
}

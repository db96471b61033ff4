import { button, type Child, el } from '../dom.ts';

export interface Option {
  label: Child;
  choose(): void;
}

/** Buttons of which one is pressed. It chooses `initial` at once. */
export function choice(name: string, options: Option[], initial = 0): HTMLElement {
  function press(index: number): void {
    for (const [other, element] of buttons.entries()) element.ariaPressed = String(other === index);
    options[index].choose();
  }
  const buttons = options.map(({ label }, index) => button(label, () => press(index)));
  press(initial);
  return el('div', { class: 'choice', role: 'group', 'aria-label': name }, buttons);
}

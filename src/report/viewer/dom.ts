export type Child = Node | string | false | null | undefined | Child[];

type Attributes = Record<string, string | number | boolean | null | undefined>;

function nodesOf(child: Child): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  return child ? [child] : [];
}

/** Replaces what an element holds. A string always becomes a text node: no text of a run is parsed as markup. */
export const fill = (parent: Element, ...children: Child[]): void => parent.replaceChildren(...nodesOf(children));

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== null) element.setAttribute(name, String(value));
  }
  fill(element, children);
  return element;
}

export function button(label: Child, onPress: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const element = el('button', { type: 'button', ...attributes }, label);
  element.addEventListener('click', onPress);
  return element;
}

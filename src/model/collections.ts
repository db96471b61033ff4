/** At most `count` of the items, evenly spread. */
export function someOf<Item>(items: ArrayLike<Item>, count: number): Item[] {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / length)]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** The groups, the largest first. */
export const largestGroups = <Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): [Key, Item[]][] =>
  [...groupBy(items, keyOf)].sort((a, b) => b[1].length - a[1].length);

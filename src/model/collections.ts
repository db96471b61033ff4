/** At most `count` of the items, evenly spread. */
export function someOf<Item>(items: ArrayLike<Item>, count: number): Item[] {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / length)]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  let [lastKey, group]: [Key?, Item[]?] = [];
  for (const item of items) {
    const key = keyOf(item);
    // Neighbouring pixels mostly belong together.
    if (!group || key !== lastKey) group = groups.get(key);
    lastKey = key;
    if (group) group.push(item);
    else {
      group = [item];
      groups.set(key, group);
    }
  }
  return groups;
}

/** The groups, the largest first. */
export const largestGroups = <Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): [Key, Item[]][] =>
  [...groupBy(items, keyOf)].sort((a, b) => b[1].length - a[1].length);

/**
 * Puts what `replace` gives in place of each array or object within the data, and looks inside those for which it gives
 * nothing. Unlike a reviver, it is not called for every number.
 */
export function replaceWithin<Data extends object>(data: Data, replace: (part: object) => unknown): Data {
  const fields = data as Record<string | number, unknown>;
  const visit = (key: string | number): void => {
    const part = fields[key];
    if (typeof part !== 'object' || part === null || ArrayBuffer.isView(part)) return;
    const other = replace(part);
    if (other === undefined) replaceWithin(part, replace);
    else fields[key] = other;
  };
  if (Array.isArray(data)) for (let index = 0; index < data.length; index++) visit(index);
  else for (const key in fields) visit(key);
  return data;
}

export const isNumberList = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'number');

let gathered = new Uint32Array(0);

/** The indices below `count` that pass a test, which must not call this. A list that grows to a picture's size costs far more. */
export function indicesWhere(count: number, passes: (index: number) => boolean): Uint32Array {
  if (gathered.length < count) gathered = new Uint32Array(count);
  const indices = gathered;
  let length = 0;
  for (let index = 0; index < count; index++) if (passes(index)) indices[length++] = index;
  return indices.slice(0, length);
}

/** As `Map.groupBy`, which Node 20 lacks. Groups and their items keep the order given. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** The groups alone, by a key of several parts. */
export function groupsOf<Item>(items: Iterable<Item>, partsOf: (item: Item) => unknown[]) {
  return [...groupBy(items, (item) => JSON.stringify(partsOf(item))).values()];
}

/** Splits `items` into runs of adjacent items with the same key. */
export function splitIntoRuns<Item>(items: readonly Item[], getKey: (item: Item) => unknown): Item[][] {
  const runs: Item[][] = [];
  let previousKey: unknown;
  for (const item of items) {
    const key = getKey(item);
    if (runs.length === 0 || key !== previousKey) runs.push([]);
    runs.at(-1)?.push(item);
    previousKey = key;
  }
  return runs;
}

export function splitIntoChunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** Splits `items` into groups with the same key, in order of first occurrence. */
export function splitIntoGroups<Item>(items: Iterable<Item>, getKey: (item: Item) => unknown): Item[][] {
  return [...Map.groupBy(items, getKey).values()];
}

/** Adds `amount` to the count of `key` and returns the new count. */
export function incrementCount<Key>(counts: Map<Key, number>, key: Key, amount = 1): number {
  const count = (counts.get(key) ?? 0) + amount;
  counts.set(key, count);
  return count;
}

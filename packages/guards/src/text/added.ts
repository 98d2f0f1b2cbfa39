/** What `now` has more of than `old`, going by a key. */
export function addedTo<T>(old: readonly T[], now: readonly T[], keyOf: (item: T) => string): T[] {
  const spare = new Map<string, number>();
  for (const key of old.map(keyOf)) spare.set(key, (spare.get(key) ?? 0) + 1);
  return now.filter((item) => {
    const key = keyOf(item);
    const left = spare.get(key) ?? 0;
    spare.set(key, left - 1);
    return left <= 0;
  });
}

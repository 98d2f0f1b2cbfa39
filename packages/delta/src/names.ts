/** `trip_request`, `TripRequest` and `trip-request` are one name. */
export function plain(name: string): string {
  return name.toLowerCase().replace(/[\s_$-]/g, '');
}

export function wordsOf(name: string): string[] {
  return (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}]+|\d+/gu) ?? []).map((word) => word.toLowerCase());
}

const prefixes = new Set(['i', 't', 'z', 'db', 'tbl']);
const suffixes = new Set(
  'entity schema model table dto type interface record document doc class db orm struct'.split(' '),
);

/** The words of a model's name without what only says how it is declared: `IUser`, `UserEntity`, `usersTable`. */
export function bareWords(name: string): string[] {
  const words = wordsOf(name);
  if (words.length > 1 && prefixes.has(words[0] ?? '')) words.shift();
  while (words.length > 1 && suffixes.has(words.at(-1) ?? '')) words.pop();
  return words;
}

/**
 * Every name that a declaration may stand for, from its own down to the barest, each in the singular too.
 * Only code loses affixes: `UserType` in a spec is not `User` in code.
 */
export function stemsOf(name: string): string[] {
  const words = wordsOf(name);
  const starts = words.length > 1 && prefixes.has(words[0] ?? '') ? [0, 1] : [0];
  const stems: string[] = [];
  for (let end = words.length; end > 0; end--) {
    for (const start of starts) if (start < end) stems.push(words.slice(start, end).join(''));
    if (!suffixes.has(words[end - 1] ?? '')) break;
  }
  return stems.flatMap((stem) => [stem, ...singulars(stem)]);
}

/** English has several, and a wrong guess such as `statu` matches nothing. */
export function singulars(word: string): string[] {
  if (/(people|children)$/.test(word)) return [word.replace(/people$/, 'person').replace(/ren$/, '')];
  if (!word.endsWith('s') || word.endsWith('ss')) return [];
  const guesses = [word.slice(0, -1)];
  if (/(s|x|z|ch|sh)es$/.test(word)) guesses.push(word.slice(0, -2));
  if (word.endsWith('ies')) guesses.push(`${word.slice(0, -3)}y`);
  return guesses;
}

import { distance } from 'fastest-levenshtein';

/** A sentence, with a leading space, that suggests the nearest choice. It is empty when none is near. */
export function didYouMean(word: string, choices: Iterable<string>): string {
  const typed = word.toLowerCase();
  let best: { choice: string; edits: number } | undefined;
  for (const choice of choices) {
    const candidate = choice.toLowerCase();
    const edits = distance(typed, candidate);
    const overlaps =
      Math.min(typed.length, candidate.length) > 3 && (typed.includes(candidate) || candidate.includes(typed));
    const isNear = overlaps || edits <= Math.max(2, Math.floor(typed.length / 3));
    if (isNear && (!best || edits < best.edits)) best = { choice, edits };
  }
  return best ? ` Did you mean ${JSON.stringify(best.choice)}?` : '';
}

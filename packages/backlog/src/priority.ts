export const priorityWords = ['critical', 'high', 'medium', 'low'];

const synonyms: Record<string, string> = {
  blocker: 'critical',
  urgent: 'critical',
  highest: 'critical',
  must: 'high',
  normal: 'medium',
  med: 'medium',
  should: 'medium',
  could: 'low',
  lowest: 'low',
};

/** Reads `2`, `P2` or `medium`. Undefined for any other text. */
export function readPriority(text: string): number | undefined {
  const word = text.toLowerCase().replace(/[ _-]?have$/, '');
  const rank = priorityWords.indexOf(synonyms[word] ?? word);
  if (rank >= 0) return rank;
  return /^p?-?\d+(\.\d+)?(e[-+]\d+)?$/.test(word) ? Number(word.replace('p', '')) : undefined;
}

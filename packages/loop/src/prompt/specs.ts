import { posix } from 'node:path';
import type { Task } from '#backlog';

export interface ChosenSpecs {
  included: [path: string, text: string][];
  byPath: string[];
}

// About 5,000 tokens, at four characters each.
const budget = 20_000;

/** The specs that fit, most relevant first: those that the task names, then by the rare words that they share with it. */
export function chooseSpecs(task: Task, specs: Map<string, string>): ChosenSpecs {
  const taskText = [task.title, task.description, ...task.criteria, task.notes].join('\n');
  const wanted = wordsOf(taskText);
  const documents = [...specs].map(([path, text]) => ({
    path,
    text,
    words: wordsOf(text),
    titleWords: wordsOf(`${posix.parse(path).name} ${/^#+ .*/m.exec(text)?.[0] ?? ''}`),
  }));
  const rarity = new Map(
    [...wanted].map((word) => [
      word,
      Math.log((documents.length + 1) / (documents.filter(({ words }) => words.has(word)).length + 0.5)),
    ]),
  );
  const ranked = documents
    .map(({ path, text, words, titleWords }) => {
      const shared = [...rarity].reduce(
        (sum, [word, weight]) => sum + (words.has(word) ? weight : 0) + (titleWords.has(word) ? 3 * weight : 0),
        0,
      );
      return { path, text, score: (taskText.includes(posix.basename(path)) ? 1e6 : 0) + shared };
    })
    .sort((a, b) => b.score - a.score);
  const chosen: ChosenSpecs = { included: [], byPath: [] };
  let room = budget;
  for (const [index, { path, text }] of ranked.entries()) {
    // The best match is worth its beginning even when it is too long to be given whole.
    const part =
      index === 0 && text.length > room
        ? `${text.slice(0, room * 0.75).replace(/\n[^\n]*$|[\uD800-\uDBFF]$/, '')}\n\n[… Read the rest in ${path}.]`
        : text;
    if (part.length <= room) chosen.included.push([path, part]);
    else chosen.byPath.push(path);
    if (part.length <= room) room -= part.length;
  }
  return chosen;
}

function wordsOf(text: string): Set<string> {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  return new Set(words.map((word) => word.replace(/(ing|ed|es|s|e)$/, '')));
}

import { posix } from 'node:path';
import { listed, type Task } from '#core';
import { documents } from './documents.js';

export interface ChosenSpecs {
  included: [path: string, text: string][];
  byPath: string[];
}

// About 5,000 tokens, at four bytes each. Counting characters would let in three times as many in Chinese or Japanese.
const budget = 20_000;

/** The specs that fit, most relevant first: those that the task names, then by the rare words that they share with it. */
export function chooseSpecs(task: Task, specs: Map<string, string>): ChosenSpecs {
  const taskText = [task.title, task.description, ...task.criteria, task.notes].join('\n');
  const wanted = wordsOf(taskText);
  const candidates = [...specs].map(([path, text]) => ({
    path,
    text,
    words: wordsOf(text),
    titleWords: wordsOf(`${posix.parse(path).name} ${/^#+ .*/m.exec(text)?.[0] ?? ''}`),
  }));
  const rarity = new Map(
    [...wanted].map((word) => [
      word,
      Math.log((candidates.length + 1) / (candidates.filter(({ words }) => words.has(word)).length + 0.5)),
    ]),
  );
  const ranked = candidates
    .map(({ path, text, words, titleWords }) => {
      const shared = [...rarity].reduce(
        (sum, [word, weight]) => sum + (words.has(word) ? weight : 0) + (titleWords.has(word) ? 3 * weight : 0),
        0,
      );
      return { path, text, score: 1e6 * stepsNamed(taskText, path) + shared };
    })
    .sort((a, b) => b.score - a.score);
  const chosen: ChosenSpecs = { included: [], byPath: [] };
  let room = budget;
  for (const [index, { path, text }] of ranked.entries()) {
    // The best match is worth its beginning even when it is too long to be given whole.
    const part = index === 0 && Buffer.byteLength(text) > room ? beginning(path, text) : text;
    const size = Buffer.byteLength(part);
    if (size > room) chosen.byPath.push(path);
    else {
      chosen.included.push([path, part]);
      room -= size;
    }
  }
  return chosen;
}

/** The files go by path and not by rank, so that tasks with the same specs get the same text. */
export function specsSection({ included, byPath }: ChosenSpecs): string {
  const given = documents(
    'Specs',
    included.toSorted(([a], [b]) => (a < b ? -1 : 1)),
  );
  const named = byPath.length > 0 ? `Read these where they bear on the task:\n\n${listed(byPath, 200)}` : '';
  return `${given}\n\n${named}`.trim();
}

/** How many of the path's last steps the task names, since many folders may each hold a `spec.md`. */
function stepsNamed(taskText: string, path: string): number {
  const steps = path.split('/');
  return steps.filter((_, index) => {
    const ending = steps.slice(index).join('/');
    const before = taskText.split(ending).slice(0, -1);
    return before.some((text) => !/[\p{sc=Latin}\d_-]/u.test(text.slice(-1)));
  }).length;
}

function beginning(path: string, text: string): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(budget * 0.75));
  return `${text.slice(0, read).replace(/\n[^\n]{0,500}$/, '')}\n\n[… Read the rest in ${path}.]`;
}

function wordsOf(text: string): Set<string> {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  return new Set(words.map((word) => word.replace(/(ing|ed|es|s|e)$/, '')));
}

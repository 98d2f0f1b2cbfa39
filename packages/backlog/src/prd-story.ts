import { getNodeValue, type Node } from 'jsonc-parser';
import type { Task } from './backlog.js';
import { plainKey } from './json-text.js';
import type { Story } from './prd.generated.js';

const keys = [
  'id',
  'title',
  'description',
  'acceptanceCriteria',
  'priority',
  'passes',
  'skip',
  'notes',
  'dependsOn',
  'mayChange',
  'bootstrap',
  'verification',
];
const keyBySpelling = new Map([
  ...keys.map((key) => [plainKey(key), key] as const),
  ['dependencies', 'dependsOn'],
  ['acceptance', 'acceptanceCriteria'],
]);
const priorityWords = ['critical', 'high', 'medium', 'low'];

/** A story with its keys and values spelled as the schema spells them. What cannot be read is left for it to refuse. */
export function readStory(node: Node): unknown {
  if (node.type !== 'object') return getNodeValue(node);
  const story: Record<string, unknown> = {};
  for (const [spelling, value] of Object.entries(getNodeValue(node) as Record<string, unknown>)) {
    const key = keyBySpelling.get(plainKey(spelling));
    if (key && value !== null) story[key] = typeof value === 'string' ? fromText(key, value) : value;
  }
  return story;
}

export function toTask(story: Story): Task {
  const description = story.description?.trim() ?? '';
  const check =
    typeof story.verification === 'object' && !Array.isArray(story.verification) ? story.verification : undefined;
  const checksInWords = check?.command ? [] : list<unknown>(story.verification);
  return {
    id: String(story.id).trim(),
    title: story.title?.trim() || (description.split(/\r?\n/)[0] ?? ''),
    description,
    criteria: [...list<unknown>(story.acceptanceCriteria), ...checksInWords].map((item) =>
      typeof item === 'string' ? item : JSON.stringify(item),
    ),
    priority: story.priority ?? Infinity,
    status: story.passes ? 'done' : story.skip ? 'skipped' : 'open',
    notes: list(story.notes).join('\n'),
    dependsOn: list(story.dependsOn).map((id) => String(id).trim()),
    mayChange: list(story.mayChange),
    bootstrap: story.bootstrap ?? false,
    verification: check?.command ? { command: check.command, expectedFields: check.expected_fields ?? [] } : undefined,
  };
}

function fromText(key: string, text: string): unknown {
  const word = text.trim().toLowerCase();
  if (['passes', 'skip', 'bootstrap'].includes(key)) return word === 'true' || (word === 'false' ? false : text);
  if (key !== 'priority') return text;
  if (word === '') return undefined;
  if (priorityWords.includes(word)) return priorityWords.indexOf(word);
  return /^p?-?\d+(\.\d+)?$/.test(word) ? Number(word.replace('p', '')) : text;
}

function list<T>(value: T | T[] | undefined): T[] {
  return Array.isArray(value) ? value : value === undefined || value === '' ? [] : [value];
}

import { distance } from 'fastest-levenshtein';
import { getNodeValue, type Node } from 'jsonc-parser';
import { keyNodes, member, plainKey } from '#config';
import type { NewTask, Task } from './backlog.js';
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
  'field_requirements',
  'matchSpec',
];
const aliases: Record<string, string> = { dependsOn: 'dependencies', acceptanceCriteria: 'acceptance' };
const spellings = new Set([...keys, ...Object.values(aliases)].map(plainKey));
// A short key is too near to other words for a slip to be told from them.
const longKeys = keys.filter((key) => key.length > 7);
const priorityWords = ['critical', 'high', 'medium', 'low'];

/** A story with its keys and values spelled as the schema spells them. What cannot be read is left for it to refuse. */
export function readStory(node: Node): unknown {
  if (node.type !== 'object') return getNodeValue(node);
  const story: Record<string, unknown> = {};
  for (const key of keys) {
    const value = storyMember(node, key);
    if (value)
      story[key] = value.type === 'string' ? fromText(key, value.value as string) : (getNodeValue(value) as unknown);
  }
  return story;
}

/** The value of a key under its own name, else under its alias. Null counts as no value. */
export function storyMember(node: Node, key: string): Node | undefined {
  const alias = Object.hasOwn(aliases, key) ? aliases[key] : undefined;
  const value = member(node, key);
  return value && value.type !== 'null' ? value : alias === undefined ? undefined : storyMember(node, alias);
}

/** Unknown keys are ignored, so a slip in one would silently drop a task's dependencies or criteria. */
export function misspeltKey(node: Node): { typed: Node; meant: string } | undefined {
  for (const typed of keyNodes(node)) {
    const plain = plainKey(typed.value as string);
    if (spellings.has(plain)) continue;
    const meant = longKeys.find((key) => key[0] === plain[0] && distance(plainKey(key), plain) <= 2);
    if (meant && !storyMember(node, meant)) return { typed, meant };
  }
  return undefined;
}

export function toTask(story: Story): Task {
  const description = story.description?.trim() ?? '';
  const check =
    typeof story.verification === 'object' && !Array.isArray(story.verification) ? story.verification : undefined;
  const checksInWords = check?.command ? [] : list<unknown>(story.verification);
  const required = story.field_requirements ?? [];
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
    fieldRequirements: Array.isArray(required)
      ? required.map((model) => ({ model: model.trim(), fields: [] }))
      : Object.entries(required).map(([model, fields]) => ({
          model: model.trim(),
          fields: fields.map((name) => name.trim()),
        })),
    matchSpec: story.matchSpec ?? false,
    verification: check?.command ? { command: check.command, expectedFields: check.expected_fields ?? [] } : undefined,
  };
}

export function toStory({ id, title, description, criteria, fieldRequirements, matchSpec }: NewTask): Story {
  const required = Object.fromEntries(fieldRequirements.map(({ model, fields }) => [model, fields]));
  return {
    id,
    title,
    description,
    acceptanceCriteria: criteria,
    field_requirements: required,
    matchSpec,
    passes: false,
  };
}

function fromText(key: string, text: string): unknown {
  const word = text.trim().toLowerCase();
  if (['passes', 'skip', 'bootstrap', 'matchSpec'].includes(key))
    return word === 'true' || (word === 'false' ? false : text);
  if (key !== 'priority') return text;
  if (word === '') return undefined;
  if (priorityWords.includes(word)) return priorityWords.indexOf(word);
  return /^p?-?\d+(\.\d+)?$/.test(word) ? Number(word.replace('p', '')) : text;
}

function list<T>(value: T | T[] | undefined): T[] {
  return Array.isArray(value) ? value : value === undefined || value === '' ? [] : [value];
}

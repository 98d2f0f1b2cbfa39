import { isDeepStrictEqual } from 'node:util';
import { getNodeValue, type Node } from 'jsonc-parser';
import {
  addChild,
  applyEdits,
  asciiJson,
  type DecodedText,
  decodeText,
  didYouMean,
  findProblems,
  formatJson,
  formatPath,
  keyNodes,
  lineAndColumn,
  member,
  parseJson,
  plainKey,
  RalphError,
  repeatedKey,
  setMember,
} from '#config';
import type { Backlog, NewTask, Task } from './backlog.js';
import type { Prd } from './prd.generated.js';
import { misspeltKey, readStory, storyMember, toStory, toTask } from './prd-story.js';

const example = '{ "userStories": [ … ] }';
const maxTasks = 20_000;
const otherStatusKeys = ['status', 'passed', 'complete', 'completed', 'done'];

export function readPrd(file: string, { text, encode }: DecodedText): Backlog {
  const root = parseJson(file, text, example);
  const at = (node: Node = root): string => `${file}:${lineAndColumn(text, node.offset)}`;
  const nodes = storyNodes(root, at);
  const prd = validate(root, nodes, at);
  const tasks = prd.userStories.map(toTask);
  const nodeById = new Map<string, Node>();
  for (const [index, { id, title }] of tasks.entries()) {
    const node = nodes[index] as Node;
    if (nodeById.has(id)) {
      throw new RalphError(
        `${at(member(node, 'id'))} The id ${JSON.stringify(id)} is used twice, first at ${at(nodeById.get(id))}. Give each task its own.`,
      );
    }
    if (title === '')
      throw new RalphError(`${at(node)} ${id} says nothing to do. Give it a "title" or a "description".`);
    checkKeys(node, id, at);
    nodeById.set(id, node);
  }
  const nodeOf = (task: Task): Node => nodeById.get(task.id) as Node;
  const backlog: Backlog = {
    file,
    project: prd.project,
    branchName: prd.branchName?.trim() || undefined,
    description: prd.description,
    tasks,
    locate(task, dependency) {
      const list = dependency === undefined ? undefined : storyMember(nodeOf(task), 'dependsOn');
      return at(list?.children?.[dependency ?? 0] ?? list ?? nodeOf(task));
    },
    markDone(task, notes = task.notes) {
      const node = nodeOf(task);
      const status = setMember(text, node, 'passes', member(node, 'passes')?.type === 'string' ? '"true"' : 'true');
      if (notes === task.notes) return encode(applyEdits(text, [status]));
      const json = JSON.stringify(member(node, 'notes')?.type === 'array' ? notes.split('\n') : notes);
      // A one-byte code page has no place for most characters.
      const fits = decodeText(encode(json)).text === json;
      return encode(applyEdits(text, [status, setMember(text, node, 'notes', fits ? json : asciiJson(json))]));
    },
    withTasks(added) {
      const listIn = (json: string): Node => member(parseJson(file, json, example), 'userStories') as Node;
      return encode(added.reduce((json, task) => addChild(json, listIn(json), undefined, toStory(task)), text));
    },
    changesBeyond: (task, edited) => compare(task, { root, nodeById }, parsed.get(edited) as Parsed),
  };
  parsed.set(backlog, { root, nodeById });
  return backlog;
}

export function newPrd(project: string, tasks: NewTask[]): Buffer {
  return Buffer.from(`${formatJson({ project, userStories: tasks.map(toStory) })}\n`);
}

interface Parsed {
  root: Node;
  nodeById: Map<string, Node>;
}

const parsed = new WeakMap<Backlog, Parsed>();

function storyNodes(root: Node, at: (node?: Node) => string): Node[] {
  const again = repeatedKey(root, 'userStories');
  if (again) throw new RalphError(`${at(again)} "userStories" stands twice. Join the two lists.`);
  const list = member(root, 'userStories');
  if (list?.type !== 'array') {
    const keys = keyNodes(root).map(({ value }) => value as string);
    const misspelt = keys.find((key) => didYouMean(key, ['userStories']));
    const hint = misspelt && !list ? ` Rename "${misspelt}" if that is the list.` : '';
    throw new RalphError(
      `${at(list)} has no list of tasks. A backlog looks like { "userStories": [{ "id": "US-001", "title": "…", "passes": false }] }.${hint}`,
    );
  }
  const nodes = list.children ?? [];
  if (nodes.length === 0)
    throw new RalphError(`${at(list)} "userStories" is empty. Add a task with an "id" and a "title".`);
  if (nodes.length > maxTasks) {
    throw new RalphError(
      `${at(list)} has ${nodes.length} tasks, and the limit is ${maxTasks}. Move finished tasks to another file.`,
    );
  }
  return nodes;
}

function validate(root: Node, nodes: Node[], at: (node?: Node) => string): Prd {
  const heading = ['project', 'branchName', 'description'].flatMap((key) => {
    const node = member(root, key);
    // Some files describe the project in an object. Only the branch's name must be right.
    return node?.type === 'string' || (key === 'branchName' && node && node.type !== 'null')
      ? [[key, getNodeValue(node)]]
      : [];
  });
  const prd = { ...(Object.fromEntries(heading) as object), userStories: nodes.map(readStory) };
  const [problem] = findProblems('prd', prd);
  if (!problem) return prd as Prd;
  const node = problem.path.reduce<Node>(
    (parent, step) => (typeof step === 'number' ? parent.children?.[step] : storyMember(parent, step)) ?? parent,
    root,
  );
  throw new RalphError(`${at(node)} ${formatPath(problem.path)} ${problem.message}`);
}

/** Refuses keys that would be misread without a word. */
function checkKeys(node: Node, id: string, at: (node?: Node) => string): void {
  const again = repeatedKey(node, 'id');
  if (again) throw new RalphError(`${at(again)} "id" stands twice in one task. Put each task in its own { … }.`);
  const slip = misspeltKey(node);
  if (slip) {
    throw new RalphError(
      `${at(slip.typed)} ${id} has ${JSON.stringify(slip.typed.value)}, which would be ignored. Did you mean "${slip.meant}"?`,
    );
  }
  // Reading such a task as open would pay an agent to do finished work again.
  const other = storyMember(node, 'passes') ? undefined : otherStatusKeys.find((key) => storyMember(node, key));
  if (!other) return;
  throw new RalphError(`${at(member(node, other))} ${id} has "${other}" but no "passes". Add "passes": true or false.`);
}

function compare(own: Task, before: Parsed, after: Parsed): string[] {
  const changes = changedKeys(before.root, after.root, ['userstories']).map((key) => `changes "${key}"`);
  for (const [id, node] of before.nodeById) {
    const edited = after.nodeById.get(id);
    const keys = edited ? changedKeys(node, edited, id === own.id ? ['passes', ...otherStatusKeys, 'notes'] : []) : [];
    if (!edited) changes.push(`removes ${id}`);
    changes.push(...keys.map((key) => `changes "${key}" of ${id}`));
  }
  changes.push(...[...after.nodeById.keys()].filter((id) => !before.nodeById.has(id)).map((id) => `adds ${id}`));
  const isSameOrder = isDeepStrictEqual([...before.nodeById.keys()], [...after.nodeById.keys()]);
  return changes.length > 0 || isSameOrder ? changes : ['reorders the tasks'];
}

function changedKeys(before: Node, after: Node, free: string[]): string[] {
  const keys = new Set([before, after].flatMap(keyNodes).map(({ value }) => value as string));
  const valueOf = (object: Node, key: string): unknown =>
    getNodeValue(member(object, key) ?? { type: 'null', offset: 0, length: 0 });
  return [...keys].filter(
    (key) => !free.includes(plainKey(key)) && !isDeepStrictEqual(valueOf(before, key), valueOf(after, key)),
  );
}

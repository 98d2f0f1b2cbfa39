import { posix } from 'node:path';
import type { Node } from 'jsonc-parser';
import type { Edit } from '#config';
import type { FileEdit, NewTask } from '../backlog.js';
import type { Facts, Format, Reading } from '../format.js';
import { appendTo, factsOf, itemsOf, membersOf, removeAll, rootOf, textOf } from '../json/document.js';
import { readStatus } from '../json/status.js';
import { type JsonEntry, readStories } from '../json/stories.js';
import { bodyFacts } from '../markdown/body.js';
import { escapeText } from '../markdown/escape.js';
import { comparable, insertAfter, linesOf, removeLines } from '../markdown/lines.js';
import { bodyLines } from '../markdown/new-body.js';
import { findSections, linesToRemove, type Section, sectionHeading } from '../markdown/sections.js';
import type { Source } from '../source.js';

const dialect = {
  keys: { title: 'name' },
  hasNumberIds: true,
  wordKey: 'status',
  open: 'pending',
  done: 'reviewer_pass',
};

/** A story in progress.json, with the files in its folder. */
interface Story {
  id: string;
  node: Node;
  list: Node | undefined;
  status: Node | undefined;
  dependsOn: Node[];
  prose: Source;
  details: Source;
  log: Source;
  sections: Map<string, Section>;
}

type StoryEntry = JsonEntry & { story: Story; section?: Section };

/** supermango's ralph-workspace/. Task ids start again in each story, so they are `story/id` here. */
export const supermango: Format = {
  name: 'supermango',
  syntax: 'json',
  read(source): Reading<StoryEntry> | undefined {
    const list = membersOf(rootOf(source)).get('stories');
    if (list?.type !== 'array' || !isProgress(source, itemsOf(list))) return undefined;
    const stories = itemsOf(list).map((node, index) => readStory(source, node, index));
    const byList = new Map(stories.map((story) => [story.list, story]));
    const json = readStories(
      source,
      stories.flatMap((story) => itemsOf(story.list)),
      dialect,
    );
    const unplanned = stories.filter((story) => itemsOf(story.list).length === 0);
    const empty = new Set(unplanned.map(({ id }) => id));
    const entries = json.entries.map((entry) => toEntry(source, entry, byList.get(entry.node.parent) as Story, empty));
    const pending = unplanned.find(({ node }) => readStatus(membersOf(node)).status === 'open');
    const highest = stories.reduce((most, { id }) => Math.max(most, Number.parseInt(id) || 0), 0);
    const newStory = `${String(highest + 1).padStart(3, '0')}-more-tasks`;
    return {
      entries,
      problem:
        json.problem ??
        (pending &&
          `${source.at(pending.node.offset)} The story ${pending.id} has no tasks. Add some, or set its "status" to "skipped".`),
      whenEmpty: `${source.at(list.offset)} No story has a task. Add one with "tasks": [{ "id": 1, "name": "…", "status": "pending" }].`,
      idPattern: { like: `${newStory}/1`, first: '1' },
      frame: (own) => frameOf(source, stories, entries, own),
      logOf: ({ story }) => story.log.text.replace(/\r\n?/g, '\n'),
      markDone: (entry, notes, addedToLog) => [
        ...logEdits(entry, addedToLog),
        ...source.edited([...json.doneEdits(entry, notes), ...storyStatusEdits(entry, entries)]),
      ],
      add: (tasks) => addTasks(source, list, stories, tasks, newStory),
      remove(removed) {
        const gone = new Set(removed.map(({ node }) => node));
        const touched = [...new Set(removed.map(({ story }) => story))];
        // A story without tasks could never be finished.
        const emptied = new Set(touched.filter((story) => itemsOf(story.list).every((node) => gone.has(node))));
        const sectionLines = (story: Story) =>
          removed.flatMap(({ story: own, section }) =>
            own === story && section ? linesToRemove(linesOf(story.details), section) : [],
          );
        return [
          ...touched.flatMap((story) => story.details.edited(removeLines(story.details, sectionLines(story)))),
          ...source.edited(
            removeAll(source, [
              ...[...emptied].map(({ node }) => node),
              ...removed.flatMap(({ story, node }) => (emptied.has(story) ? [] : node)),
            ]),
          ),
        ];
      },
    };
  },
};

/** A prd.json may have `stories` too. Here the tasks inside them carry the status. */
function isProgress({ path }: Source, stories: Node[]): boolean {
  const all = stories.map(membersOf);
  if (all.some((members) => members.has('passes'))) return false;
  const tasks = all.flatMap((members) => itemsOf(members.get('tasks')));
  return tasks.length > 0
    ? tasks.some((task) => membersOf(task).has('status'))
    : posix.basename(path) === 'progress.json';
}

function readStory(source: Source, node: Node, index: number): Story {
  const members = membersOf(node);
  const id = String(members.get('id')?.value ?? index + 1).trim();
  const needs = members.get('dependson');
  const details = fileOf(source, id, 'tasks.md');
  return {
    id,
    node,
    list: members.get('tasks'),
    status: members.get('status'),
    dependsOn: needs?.type === 'array' ? itemsOf(needs) : needs?.value ? [needs] : [],
    prose: fileOf(source, id, 'story.md'),
    details,
    log: fileOf(source, id, 'log.md'),
    sections: new Map(findSections(linesOf(details), 2).sections.map((section) => [section.id, section])),
  };
}

/** An id is the name of a folder, and must not lead out of the backlog's own. */
function fileOf(source: Source, storyId: string, name: string): Source {
  const folder = storyId.replace(/[/\\\p{Cc}]|^\.*$/gu, '_');
  return source.open(posix.join(posix.dirname(source.path), folder, name));
}

function toEntry(source: Source, entry: JsonEntry, story: Story, emptyStories: Set<string>): StoryEntry {
  const own = entry.task;
  const section = story.sections.get(own.id);
  const more = section?.body.values ?? {
    ...own,
    description: '',
    criteria: [],
    dependsOn: [],
    mayChange: [],
    fieldRequirements: [],
  };
  const inStory = (id: string): string => (/^\d+$/.test(id) ? `${story.id}/${id}` : id);
  const ofStory = story.dependsOn.filter(({ value }) => !emptyStories.has(String(value)));
  const isSkipped = own.status === 'open' && textOf(story.status) === 'skipped';
  return {
    ...entry,
    story,
    section,
    groups: [story.id],
    mentions: section?.body.mentions.map(inStory),
    task: {
      ...own,
      id: inStory(own.id),
      status: isSkipped ? 'skipped' : own.status,
      context: `It is part of the story ${story.id}.\n\n${story.prose.text.replace(/\r\n?/g, '\n')}`.trim(),
      description: [own.description, more.description].filter(Boolean).join('\n\n'),
      criteria: [...own.criteria, ...more.criteria],
      priority: Math.min(own.priority, more.priority),
      notes: entry.members.has('notes') ? own.notes : more.notes,
      dependsOn: [
        ...[...own.dependsOn, ...more.dependsOn].map(inStory),
        ...ofStory.map(({ value }) => String(value).trim()),
      ],
      mayChange: [...own.mayChange, ...more.mayChange],
      bootstrap: own.bootstrap || more.bootstrap,
      fieldRequirements: [...own.fieldRequirements, ...more.fieldRequirements],
      matchSpec: own.matchSpec || more.matchSpec,
      verification: own.verification ?? more.verification,
    },
    locate(dependency) {
      const index = (dependency ?? -1) - own.dependsOn.length;
      const line = section?.body.dependencyLines[index];
      const node = ofStory[index - more.dependsOn.length];
      return line
        ? story.details.at(line.start + line.prefix.length)
        : node
          ? source.at(node.offset)
          : entry.locate(dependency);
    },
    facts: (isOwn) => ({
      ...entry.facts(isOwn),
      [`the section in ${story.details.path}`]: section && bodyFacts(section.body, section.title, undefined, isOwn),
    }),
  };
}

function frameOf(source: Source, stories: Story[], entries: StoryEntry[], own: StoryEntry | undefined): Facts {
  const leftOut = new Set([own?.story.status, ...stories.map(({ list }) => list)]);
  const inTasks = new Set(entries.flatMap(({ section }) => section?.lines ?? []));
  const facts = factsOf(rootOf(source), (value) => leftOut.has(value));
  const words = ({ text }: Source): string => text.trim().replace(/\s+/g, ' ');
  for (const story of stories) {
    facts[story.prose.path] = words(story.prose);
    facts[story.details.path] = comparable(linesOf(story.details).filter((line) => !inTasks.has(line)));
    if (story !== own?.story) facts[story.log.path] = words(story.log);
  }
  return facts;
}

/** The story moves on as supermango would move it. Its QA is supermango's to do, so it is never called done. */
function storyStatusEdits(entry: StoryEntry, entries: StoryEntry[]): Edit[] {
  const { status } = entry.story;
  if (!status || !['pending', 'in_progress'].includes(textOf(status) ?? '')) return [];
  const hasMore = entries.some(
    (other) => other.story === entry.story && other !== entry && other.task.status === 'open',
  );
  return [{ offset: status.offset, length: status.length, content: hasMore ? '"in_progress"' : '"qa"' }];
}

/** What the agent added to the story's log, then a line of the controller's. A story without a log gets none. */
function logEdits({ story: { log }, task }: StoryEntry, added: string): FileEdit[] {
  if (task.status === 'done' || (log.text + added).trim() === '') return [];
  const lineEnd = /\r\n?|\n/.exec(log.text)?.[0] ?? '\n';
  const name = escapeText(task.id, log.isUnicode);
  const parts = [added.trim(), `### ${name}\n\nPassed the gates of nx-ralph.`].filter(Boolean);
  const gap = log.text === '' ? '' : /[\r\n]$/.test(log.text) ? '\n' : '\n\n';
  return log.edited([
    { offset: log.text.length, length: 0, content: `${gap}${parts.join('\n\n')}\n`.replaceAll('\n', lineEnd) },
  ]);
}

/** A task joins the story that its id names, or else a new one. */
function addTasks(source: Source, list: Node, stories: Story[], tasks: NewTask[], newStory: string): FileEdit[] {
  const byStory = new Map<string, NewTask[]>();
  for (const task of tasks) {
    const [, story = newStory, id = task.id] = /^([\w-][\w.-]*)\/([1-9]\d{0,8})$/.exec(task.id) ?? [];
    if (!byStory.get(story)?.push({ ...task, id })) byStory.set(story, [{ ...task, id }]);
  }
  const [files, edits, added]: [FileEdit[], Edit[], unknown[]] = [[], [], []];
  for (const [id, own] of byStory) {
    const story = stories.find((candidate) => candidate.id === id && candidate.list?.type === 'array');
    const items = own.map((task) => ({
      id: /^[1-9]\d{0,8}$/.test(task.id) ? Number(task.id) : task.id,
      name: task.title,
      status: 'pending',
    }));
    if (story?.list) edits.push(appendTo(source, story.list, items));
    else added.push({ id, title: 'More tasks', status: 'pending', tasks: items });
    const prose = fileOf(source, id, 'story.md');
    if (!story && prose.text === '') files.push(...prose.edited([insertAfter(prose, undefined, ['# More tasks'])]));
    files.push(...withSections(fileOf(source, id, 'tasks.md'), own));
  }
  return [...files, ...source.edited(added.length > 0 ? [...edits, appendTo(source, list, added)] : edits)];
}

function withSections(details: Source, tasks: NewTask[]): FileEdit[] {
  const { isUnicode } = details;
  const last = linesOf(details).findLast(({ kind }) => kind !== 'blank');
  const added = tasks.flatMap((task) => {
    const body = bodyLines(task, { bullet: '-', isUnicode });
    return ['', sectionHeading(2, 'Task', task.id, task.title, isUnicode), ...(body.length > 0 ? ['', ...body] : [])];
  });
  return details.edited([insertAfter(details, last, last ? added : ['# Tasks', ...added])]);
}

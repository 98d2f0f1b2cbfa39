import { getNodeValue, type Node } from 'jsonc-parser';
import { addChild, didYouMean, findProblems, formatPath, member, parseJson, RalphError, replaceNode } from '#config';
import type { Story } from '#core';
import type { NewStory } from '../backlog.js';
import type { Source } from '../source.js';
import { type Members, membersOf, properties, rootOf, textOf } from './document.js';
import type { JsonEntry } from './stories.js';
import { criteriaIn, storyMember } from './story.js';

/**
 * Puts the tasks that name a `story` into it. Other dialects keep a task's own "As a user…" under that key, so a name
 * counts only where `storyDetails` describes it or two tasks share it.
 */
export function withStories(source: Source, entries: JsonEntry[]): { entries: JsonEntry[]; warning?: string } {
  const details = readDetails(source);
  const stories = new Map([...details].map(([id, node]) => [id, describedStory(id, membersOf(node))]));
  const seen = new Set<string>();
  for (const id of entries.map(nameOf)) {
    if (id !== '' && seen.has(id) && !stories.has(id)) stories.set(id, describedStory(id, new Map()));
    seen.add(id);
  }
  const stray = details.size > 0 ? entries.find((entry) => nameOf(entry) && !stories.has(nameOf(entry))) : undefined;
  return {
    entries: entries.map((entry) => {
      const story = stories.get(nameOf(entry));
      return story ? { ...entry, task: { ...entry.task, story, context: contextOf(story) } } : entry;
    }),
    warning:
      stray &&
      `${stray.locate()} The story ${JSON.stringify(nameOf(stray))} has no other task and is not in "storyDetails", so it does not count.${didYouMean(nameOf(stray), [...stories.keys()])}`,
  };
}

export function describedStory(id: string, members: Members): Story {
  return {
    id,
    title: textOf(storyMember(members, 'title'))?.trim() || id,
    description: textOf(storyMember(members, 'description'))?.trim() ?? '',
    criteria: criteriaIn(storyMember(members, 'acceptanceCriteria')),
  };
}

/** An unused name for each new story. One made from a title such as "Verification" would be read as a check. */
export function nameStories(source: Source, entries: JsonEntry[], stories: NewStory[]): Map<NewStory, string> {
  const taken = [...readDetails(source).keys(), ...entries.map(nameOf)];
  const last = taken.reduce((most, name) => Math.max(most, Number(/^story-(\d{1,9})$/.exec(name)?.[1] ?? 0)), 0);
  return new Map(stories.map((story, index) => [story, `story-${last + index + 1}`]));
}

/** A backlog's text with these stories in its `storyDetails`. */
export function withDetails(path: string, text: string, names: Map<NewStory, string>): string {
  return [...names].reduce((soFar, [{ title, description, criteria }, name]) => {
    const root = parseJson(path, soFar, 'a list of tasks');
    const details = membersOf(root).get('storydetails');
    const story = { title, description, acceptanceCriteria: criteria };
    if (details) return addChild(soFar, details, name, story);
    const unset = member(root, 'storyDetails');
    return unset
      ? replaceNode(soFar, unset, { [name]: story })
      : addChild(soFar, root, 'storyDetails', { [name]: story });
  }, text);
}

function nameOf({ members }: JsonEntry): string {
  const name = members.get('story');
  return name?.type === 'string' || name?.type === 'number' ? String(name.value).trim() : '';
}

function readDetails(source: Source): Map<string, Node> {
  const details = membersOf(rootOf(source)).get('storydetails');
  if (!details) return new Map();
  const [problem] = findProblems('prd', { userStories: [], storyDetails: getNodeValue(details) as unknown });
  if (!problem) return new Map(properties(details).map(([id, node]) => [id.trim(), node]));
  const node = problem.path.slice(1).reduce((parent, step) => member(parent, String(step)) ?? parent, details);
  throw new RalphError(`${source.at(node.offset)} ${formatPath(problem.path)} ${problem.message}`);
}

function contextOf({ title, description, criteria }: Story): string {
  const goals = criteria.map((criterion) => `- ${criterion}`).join('\n');
  return [`It is part of the story ${title}.`, description, goals && `Once all its tasks are done:\n\n${goals}`]
    .filter(Boolean)
    .join('\n\n');
}

import type { Story } from '#core';
import type { NewStory } from '../backlog.js';
import { readBody } from './body.js';
import { escapeText, reference, unescapeText } from './escape.js';
import { labelOf } from './fields.js';
import { setsAside } from './headings.js';
import { groupsOf, type Item } from './item-tree.js';
import { headingText, type Line, textOfLine } from './lines.js';
import { bodyLines } from './new-body.js';

// spec-kit: "Phase 3: User Story 1 + 2 — Open the modal (Priority: P1) 🎯 MVP"
const storyHeading = /^\P{L}*(?:Phase [\w.]+ *[-—–:] *)?User Stor(?:y|ies) +(\d+(?: *(?:[+&,]|and) *\d+)*)\b(.*)$/iu;

/** Returns the story of an item: the user story that its tag or its phase names, or else the box that it is numbered under. */
export function storiesIn(lines: Line[], items: Item[]): (item: Item) => Story | undefined {
  const byTag = new Map<string, Story>();
  const byHeading = new Map<Line, Story>();
  const itemLines = new Set(items.map(({ line }) => line.index));
  for (const heading of new Set(items.flatMap(({ place }) => place.headings))) {
    const [, numbers, rest = ''] = storyHeading.exec(headingText(heading)) ?? [];
    const tags = numbers?.match(/\d+/g)?.map((number) => `US${number}`) ?? [];
    if (tags.length === 0) continue;
    // Stories that share a phase share its test too, so they count as one.
    const story =
      tags.map((tag) => byTag.get(tag)).find(Boolean) ?? phaseStory(tags.join('+'), rest, heading, lines, itemLines);
    byHeading.set(heading, story);
    for (const tag of tags) if (!byTag.has(tag)) byTag.set(tag, story);
  }
  const byGroup = groupStories(items, byTag);
  return (item) => {
    const tag = /US\d+/.exec(item.headline.tags)?.[0];
    if (tag && !byTag.has(tag)) byTag.set(tag, { id: tag, title: tag, description: '', criteria: [] });
    return (
      byTag.get(tag ?? '') ??
      item.place.headings.map((heading) => byHeading.get(heading)).findLast(Boolean) ??
      byGroup.get(groupsOf(item)[0])
    );
  };
}

export function isUnderStory({ place }: Item): boolean {
  return place.headings.some((heading) => storyHeading.test(headingText(heading)));
}

/** The highest number that a story has in a heading or a tag. */
export function lastStoryNumber(lines: Line[], items: Item[]): number {
  const named = [
    ...lines.map((line) => (line.kind === 'heading' && storyHeading.exec(headingText(line))?.[1]) || ''),
    ...items.map(({ headline }) => headline.tags),
  ];
  return (named.join(' ').match(/\d+/g) ?? []).reduce((most, number) => Math.max(most, Number(number)), 0);
}

/** The lines that open a new story, as spec-kit has them. */
export function storyOpening(number: number, story: NewStory): string[] {
  const escaped = escapeText(story.title).replace(/\((?=Priority|P\d)|#$|^[-—–:.]/g, reference);
  // A title such as "Later" would call the story's tasks off.
  const title = setsAside(`User Story ${number}: ${escaped}`)
    ? escaped.replace(/(?<![\p{L}&])\p{L}/gu, reference)
    : escaped;
  const body = bodyLines({ id: '', ...story }, { bullet: '-' });
  return [`### User Story ${number}: ${title}`, '', ...(body.length > 0 ? [...body, ''] : [])];
}

function phaseStory(id: string, name: string, heading: Line, lines: Line[], itemLines: Set<number>): Story {
  const end = lines.findIndex(
    ({ index, kind, content }) =>
      index > heading.last &&
      (kind === 'heading' || itemLines.has(index) || (kind === 'item' && content.startsWith('['))),
  );
  const opening = lines.slice(heading.last + 1, end < 0 ? undefined : end).map((line) => {
    const { label = '', value = '' } = (line.kind === 'text' && labelOf(line.content.replace(' Criteria', ''))) || {};
    if (label === 'independenttest') return { ...line, content: `**Acceptance criteria:** ${value}` };
    return /^(story)?goal$/.test(label) ? { ...line, content: `**Description:** ${value}` } : line;
  });
  const { description, criteria } = readBody(opening, 0).values;
  const title = name.replace(/^\s*[-—–:.]|\((?:Priority: *)?P\d\).*$/g, '').trim();
  return { id, title: unescapeText(title) || id, description, criteria };
}

function groupStories(items: Item[], taken: Map<string, Story>): Map<Item | undefined, Story> {
  const counts = new Map([...taken.keys()].map((id) => [id, 1]));
  const groups = items.filter(({ group, members }) => !group && members.length > 0);
  return new Map(
    groups.map((group) => {
      const { id, title } = group.headline;
      const { description, criteria } = group.body.values;
      // Numbers may start again under each heading.
      const count = (counts.get(id) ?? 0) + 1;
      counts.set(id, count);
      return [group, { id: count > 1 ? `${id}-${count}` : id, title: title || id, description, criteria }];
    }),
  );
}

/** A file that tells one story, as supermango's story.md does. All that is no criterion describes it. */
export function readStoryFile(lines: Line[]): Omit<Story, 'id'> {
  const title = lines.find(({ kind, depth }) => kind === 'heading' && depth === 1);
  const [description, criteria]: [string[], string[]] = [[], []];
  let criteriaDepth: number | undefined;
  let lastOfCriterion = -1;
  for (const line of lines) {
    const heading = line.kind === 'heading' ? headingText(line) : undefined;
    if (heading !== undefined && line.depth <= (criteriaDepth ?? 6))
      criteriaDepth = /^(acceptance|acceptance criteria|criteria):?$/i.test(heading) ? line.depth : undefined;
    if (line === title || line.kind === 'comment' || /^description:?$/i.test(heading ?? '')) continue;
    if (criteriaDepth === undefined) description.push(textOfLine(line));
    else if (line.kind === 'blank' || line.kind === 'rule' || heading !== undefined) continue;
    else if (line.index <= lastOfCriterion) criteria.push(`${criteria.pop()}\n${textOfLine(line).trim()}`);
    else {
      criteria.push(line.content.replace(/^\[[ xX]\] /, '').trim());
      lastOfCriterion = line.last;
    }
  }
  return {
    title: title ? unescapeText(headingText(title)) : '',
    description: unescapeText(description.join('\n').trim()),
    criteria: criteria.filter(Boolean).map(unescapeText),
  };
}

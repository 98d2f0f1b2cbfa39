import { oneLine, printable } from '#core';
import type { Draft, PlannedTask, Story } from './interview.generated.js';

export interface Section {
  title: string;
  /** Markdown, with headings from level 3. */
  text: string;
}

/** What spec.md holds. */
export function specSections(draft: Draft): Section[] {
  const { vision, design, foundation, risks, testStrategy, stories, assumptions = [] } = draft;
  const models = Object.entries(foundation.models).map(
    ([name, fields]) =>
      `${name}: ${Object.entries(fields)
        .map(([field, type]) => `\`${field}: ${type}\``)
        .join(', ')}`,
  );
  return [
    section('Vision', [
      prose(vision.summary),
      part('Surfaces', vision.surfaces),
      `### Demo scenario\n\n${vision.demo.map((step, index) => `${index + 1}. ${oneLine(step)}`).join('\n')}`,
      part('Non-goals', vision.nonGoals),
    ]),
    section('Design', [part('States', pairs(design.states)), part('Edge cases', design.edgeCases)]),
    section('Technical foundation', [
      part('Stack', foundation.stack),
      part('Data model', models),
      part('Glossary', pairs(foundation.glossary ?? {})),
      part('Environment', foundation.environment),
    ]),
    section('Risks and test strategy', [
      part(
        'Risks',
        risks.map(({ risk, mitigation }) => `${risk.replace(/[.\s]+$/, '')}. Mitigation: ${mitigation}`),
      ),
      part('Test frameworks', testStrategy.frameworks),
      `### Golden path\n\n${prose(testStrategy.goldenPath)}`,
    ]),
    section(
      'Stories',
      stories.map(({ title, description, acceptanceCriteria }) =>
        [`### ${oneLine(title)}`, prose(description), bullets(acceptanceCriteria)].join('\n\n'),
      ),
    ),
    section('Assumptions', [bullets(assumptions)]),
  ];
}

/** All that the user approves: the spec, and what goes into other files. */
export function allSections(draft: Draft): Section[] {
  const { stories, conventions = [] } = draft;
  return [
    ...specSections(draft),
    section('Tasks', stories.map(tasksOf)),
    section('Conventions', [bullets(conventions)]),
  ].filter(({ text }) => text !== '');
}

export function asDocument(title: string, sections: Section[], opening = ''): string {
  const parts = sections.filter(({ text }) => text !== '').map((one) => `## ${one.title}\n\n${one.text}`);
  return `${[`# ${oneLine(title)}`, opening, ...parts].filter(Boolean).join('\n\n')}\n`;
}

export function bullets(items: string[]): string {
  return items.map((item) => `- ${oneLine(item)}`).join('\n');
}

function tasksOf({ title, tasks }: Story): string {
  const details = ({
    description,
    acceptanceCriteria,
    dependsOn = [],
    mayChange = [],
    ...task
  }: PlannedTask): string[] =>
    [
      description ?? '',
      ...acceptanceCriteria.map((criterion) => `Done when: ${criterion}`),
      dependsOn.length > 0 ? `After: ${dependsOn.join(', ')}` : '',
      ...Object.entries(task.field_requirements ?? {}).map(
        ([model, fields]) => `Needs ${model}: ${fields.join(', ') || 'all its fields'}`,
      ),
      mayChange.length > 0 ? `May change: ${mayChange.join(', ')}` : '',
      task.bootstrap ? 'Sets up the tests, and goes first' : '',
      task.tdd === false ? 'Needs no failing test first' : '',
    ].filter(Boolean);
  const lines = tasks.map(
    (task) => `- ${oneLine(`${task.id}: ${task.title}`)}\n${bullets(details(task)).replace(/^/gm, '  ')}`,
  );
  return `### ${oneLine(title)}\n\n${lines.join('\n')}`;
}

function section(title: string, parts: string[]): Section {
  return { title, text: parts.filter(Boolean).join('\n\n') };
}

function part(heading: string, items: string[]): string {
  return items.length > 0 ? `### ${heading}\n\n${bullets(items)}` : '';
}

function pairs(entries: Record<string, string>): string[] {
  return Object.entries(entries).map(([name, text]) => `**${name}**: ${text}`);
}

function prose(text: string): string {
  return printable(text).trim();
}

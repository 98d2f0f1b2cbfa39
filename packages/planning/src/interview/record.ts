import { oneLine, printable } from '#core';
import { interviewRecordMark } from '#inputs';
import type { Draft, Finding, Interview } from './interview.generated.js';
import { asDocument, bullets } from './sections.js';

/** Every question with its answer, as Markdown. */
export function transcriptOf({ given, rounds }: Interview): string {
  const asked = rounds.flatMap(({ asked: { questions }, answers }) =>
    questions.slice(0, answers.length).map(({ topic, question, suggestion }, index) => {
      const note = answers[index] === suggestion ? ' (The suggestion was taken.)' : '';
      return `**${topic}**: ${oneLine(question)}${note}\n\n${quoted(answers[index] ?? '')}`;
    }),
  );
  return [...given.map(({ topic, answer }) => `**${topic}**\n\n${quoted(answer)}`), ...asked].join('\n\n');
}

export function findingLines(findings: Finding[]): string {
  return bullets(findings.map(({ kind, text }) => `${kind}: ${text}`));
}

/** brainstorm.md: how the spec came about. */
export function brainstormOf(state: Interview, { title, decisions = [] }: Draft): string {
  return asDocument(
    `${title}: brainstorm`,
    [
      { title: 'The idea', text: quoted(state.idea) },
      { title: 'Questions and answers', text: transcriptOf(state) },
      { title: 'Decisions', text: bullets(decisions) },
      { title: 'Changes to the draft', text: state.requests.map(({ text }) => quoted(text)).join('\n\n') },
      { title: 'What the check left open', text: findingLines(state.checks.at(-1)?.found.findings ?? []) },
    ],
    `${interviewRecordMark}: it requires nothing, and no prompt holds it.`,
  );
}

function quoted(text: string): string {
  return printable(text)
    .trim()
    .replace(/^(?=.)/gm, '> ')
    .replace(/(?<=\n)(?=\n)/g, '>');
}

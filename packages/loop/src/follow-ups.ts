import { join } from 'node:path';
import type { Backlog, FileEdit } from '#backlog';
import { decodeText, RalphError } from '#config';
import { editTree } from '#git';
import { writeWhole } from './files.js';
import type { FollowUp, Progress } from './journal.generated.js';
import type { Run } from './run.js';
import { fenced, titleKey } from './text.js';

type Keeper = Pick<Run, 'inputs' | 'project' | 'repository'>;

const heading = `# Follow-ups

Work that coders noticed and left alone. \`ralph-plan\` reads this file. Delete what is done or not wanted.
`;

// With the rule that an appended task's own follow-ups are only kept, this bounds how far a backlog can grow.
const mostAppended = 3;
const origin = /^Follow-up of \S/;

/** A task's tree with its follow-ups written down, so that they land in its commit. */
export async function withFollowUps(run: Keeper, id: string, { followUps }: Progress, tree: string): Promise<string> {
  if (!followUps) return tree;
  const edits = (await editsFor(run, id, followUps, tree)).filter(({ path }) => !isIgnored(run, path));
  return edits.length > 0 ? editTree(run.repository, tree, edits) : tree;
}

/** The same for the files that git ignores, once the commit has landed. It may be done twice. */
export async function writeIgnoredFollowUps(run: Keeper, id: string, progress: Progress | undefined): Promise<void> {
  const { inputs, project, repository } = run;
  const { followUps, candidate } = progress ?? {};
  if (!followUps || !candidate || ![...project.backlogFiles, project.followUps].some((path) => inputs.isIgnored(path)))
    return;
  for (const { path, content } of await editsFor(run, id, followUps, candidate.commit))
    if (isIgnored(run, path)) writeWhole(join(repository.workspaceRoot, path), content);
}

/** The list with those that it lacks at its end. Each is a code block, which no formatter or linter objects to. */
export function listFollowUps(existing: Buffer | undefined, id: string, followUps: FollowUp[]): Buffer {
  const { text, encode } = decodeText(existing ?? Buffer.alloc(0));
  const lines = new Set(text.split('\n').map(titleKey));
  const entries = followUps
    .filter(({ title }) => !lines.has(titleKey(title)))
    .map((followUp) => [followUp.title, describe(id, followUp), ...followUp.criteria.map((line) => `- ${line}`)])
    .map((entry) => `\n${fenced(entry.join('\n'))}\n`);
  if (existing && entries.length === 0) return existing;
  const before = text.trim() === '' ? heading : text.replace(/(?<!\n)$/, '\n');
  return encode(before + entries.join('').replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n'));
}

/** A new task may bring a file that git was never asked about. It goes where its backlog is. */
function isIgnored({ inputs, project }: Keeper, path: string): boolean {
  return inputs.isIgnored([...project.backlogFiles, project.followUps].includes(path) ? path : project.backlog);
}

async function editsFor({ inputs, project }: Keeper, id: string, all: FollowUp[], tree: string): Promise<FileEdit[]> {
  const backlog = await inputs.backlog(tree);
  const task = backlog.tasks.find((candidate) => candidate.id === id);
  const appends = project.settings.followUps === 'append' && task && !origin.test(task.description);
  const titles = new Set(backlog.tasks.map(({ title }) => titleKey(title)));
  const isNew = ({ title }: FollowUp): boolean => !titles.has(titleKey(title));
  const appended = appends ? append(backlog, id, all.slice(0, mostAppended).filter(isNew)) : undefined;
  const kept = all.slice(appended ? mostAppended : 0).filter(isNew);
  if (kept.length === 0) return appended ?? [];
  const existing = (await inputs.bytes(tree, [project.followUps])).get(project.followUps);
  return [...(appended ?? []), { path: project.followUps, content: listFollowUps(existing, id, kept) }];
}

/** Undefined when the backlog cannot take them, which must not cost the task its commit. */
function append(backlog: Backlog, id: string, followUps: FollowUp[]): FileEdit[] | undefined {
  if (followUps.length === 0) return [];
  const ids = backlog.nextIds(followUps.length);
  try {
    return backlog.withTasks(
      followUps.map((followUp, index) => ({ ...followUp, id: ids[index] ?? '', description: describe(id, followUp) })),
    );
  } catch (error) {
    if (error instanceof RalphError) return undefined;
    throw error;
  }
}

function describe(id: string, { description }: FollowUp): string {
  return `Follow-up of ${id}. ${description}`.trim();
}

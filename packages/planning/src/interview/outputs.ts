import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { FileEdit } from '#backlog';
import { RalphError } from '#config';
import { listed, oneLine, printable, slug } from '#core';
import { type Context, readContext } from '#delta';
import { contextInCheckout } from '#inputs';
import type { Session } from '#project';
import { groundOf, taskProblems } from '../planner/check.js';
import { currentBacklog, merge } from '../planner/merge.js';
import { withDraft } from './context-file.js';
import { withConventions } from './conventions.js';
import type { Draft } from './interview.generated.js';
import { brainstormOf } from './record.js';
import { asDocument, specSections } from './sections.js';
import type { InterviewSession } from './session.js';

/** What keeps a draft from becoming files that the loop can run, as sentences for the agent. */
export async function draftProblems(session: Session, draft: Draft): Promise<string[]> {
  const existing = currentBacklog(session)?.tasks ?? [];
  const before = await contextInCheckout(session.workspace.root, session.project);
  const { edit } = contextEdit(session, before, draft);
  let context = before;
  try {
    if (edit) context = await readContext(edit.path, edit.content);
  } catch (error) {
    if (error instanceof RalphError) return [`foundation does not make a valid CONTEXT.json: ${error.message}`];
    throw error;
  }
  return taskProblems(
    draft.stories.flatMap(({ tasks }) => tasks),
    groundOf(session, existing, context),
  );
}

/** The files that an approved draft becomes. Those that exist only gain something. */
export async function outputsOf(session: InterviewSession, draft: Draft): Promise<FileEdit[]> {
  const { workspace, project, state, emit } = session;
  const folder = specFolder(session, session.name, draft.title);
  const spec = posix.join(folder, 'spec.md');
  const tasks = draft.stories.flatMap(({ title, description, acceptanceCriteria, tasks }) => {
    const story = {
      title: oneLine(title),
      description: printable(description).trim(),
      criteria: acceptanceCriteria.map(oneLine),
    };
    return tasks.map((task) => ({
      ...task,
      story,
      // Models number the tasks of each story from 1, so the list's order counts.
      priority: undefined,
      description: `${task.description?.trim() ?? ''}\n\nPart of the story "${oneLine(title)}" in ${spec}.`,
    }));
  });
  const context = contextEdit(session, await contextInCheckout(workspace.root, project), draft);
  if (context.leftOut.length > 0) {
    const text = `${context.file} keeps its own definitions, so these are only in ${spec}. Add them if you agree:\n${listed(context.leftOut)}`;
    emit({ type: 'warning', text });
  }
  const backlog = currentBacklog(session);
  const { edits, present, file } = merge(session, backlog, tasks);
  if (backlog && !backlog.holdsStories && project.settings.review.stories)
    emit({ type: 'warning', text: `${file} cannot hold stories, so each task is reviewed, but no story as a whole.` });
  if (present.length > 0) {
    const twins = present.map(({ id, status, title }) => `${id} (${status}) ${oneLine(title)}`);
    emit({ type: 'warning', text: `The backlog has tasks of these titles, so they are not added:\n${listed(twins)}` });
  }
  return [
    { path: spec, content: Buffer.from(asDocument(draft.title, specSections(draft))) },
    { path: posix.join(folder, 'brainstorm.md'), content: Buffer.from(brainstormOf(state, draft)) },
    ...(context.edit ? [context.edit] : []),
    ...edits,
    ...withConventions(project.root, draft.conventions ?? [], oneLine(draft.title), (path) => read(session, path)),
  ].filter(({ path, content }) => !read(session, path)?.equals(content));
}

/** `specs/` for the first interview, and a folder in it for each later one. */
export function specFolder({ workspace, project }: Session, name: string | undefined, title = ''): string {
  const specs = posix.join(project.root, 'specs');
  const taken = (folder: string): string | undefined =>
    ['spec.md', 'brainstorm.md']
      .map((file) => posix.join(folder, file))
      .find((path) => existsSync(join(workspace.root, path)));
  if (name !== undefined) {
    const folder = posix.join(specs, slug(name));
    if (taken(folder)) throw new RalphError(`${taken(folder)} exists, and is not overwritten. Choose another --name.`);
    return folder;
  }
  for (let number = 0; ; number++) {
    const folder =
      number === 0 ? specs : posix.join(specs, `${slug(title) || 'spec'}${number > 1 ? `-${number}` : ''}`);
    if (!taken(folder)) return folder;
  }
}

function contextEdit(
  session: Session,
  context: Context | undefined,
  draft: Draft,
): { file: string; edit?: FileEdit; leftOut: string[] } {
  const file = context?.file ?? session.project.contexts[0] ?? '';
  if (context?.format === 'openapi') {
    const leftOut = Object.keys(draft.foundation.models).filter(
      (name) => !context.models.some((model) => model.name === name),
    );
    return { file, leftOut };
  }
  const { content, leftOut } = withDraft(file, read(session, file), draft);
  return { file, edit: { path: file, content }, leftOut };
}

function read({ workspace }: Session, path: string): Buffer | undefined {
  return existsSync(join(workspace.root, path)) ? readFileSync(join(workspace.root, path)) : undefined;
}

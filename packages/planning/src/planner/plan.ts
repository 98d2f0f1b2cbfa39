import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { answerSection } from '#calls';
import { standaloneSchema, writeWhole } from '#config';
import { fingerprint, type Task, titleKey } from '#core';
import { openRepository } from '#git';
import { contextInCheckout } from '#inputs';
import { commandFor, logPath, type Session, withGatesOf } from '#project';
import { tiedTasks } from '#state';
import { backlogSection, type Brief, briefByPath, briefOf } from './brief.js';
import { groundOf, needsBootstrap, taskProblems } from './check.js';
import type { PlanAnswer, PlanDraft } from './draft.generated.js';
import { adoptDraft, hasTraceOf, readDraft, standingMerges, withMerge, writeDraft } from './draft.js';
import { checkNoBuildRuns, currentBacklog, disposable, merge } from './merge.js';
import { Planner } from './planner.js';
import { deltaSection, planPrompt, planTemplate } from './prompt.js';
import { hashOfSources, takeView, type View } from './view.js';

export interface PlanOptions {
  regenerate?: boolean;
  /** Asks the model even where the draft is current. */
  skipCache?: boolean;
  dryRun?: boolean;
  /** A draft from `draftPlan`, which may have run in another clone. */
  shared?: string;
}

/** `ralph-plan`: has an agent find the gaps between specs and code, and adds them to the backlog. */
export async function plan(session: Session, options: PlanOptions): Promise<void> {
  const found = await findDraft(session, options);
  if (found) mergeDraft(session, found.draft, found.dropped);
  else if (found === null) explainSpecs(session);
}

/** The answer alone, as text for other clones. What was merged where is this clone's own business. */
export async function draftPlan(session: Session): Promise<string | undefined> {
  const found = await findDraft(session, {});
  return found ? JSON.stringify({ ...found.draft, backlog: undefined, unreported: undefined, merges: [] }) : undefined;
}

/** The current draft, for which the model is asked if need be. Null without anything to plan from, undefined in a dry run. */
async function findDraft(
  asked: Session,
  options: PlanOptions,
): Promise<{ draft: PlanDraft; dropped: Task[] } | null | undefined> {
  const before = currentBacklog(asked);
  const session = withGatesOf(before, asked);
  const { workspace, project, emit } = session;
  const repository = await openRepository(workspace.root);
  if (!options.dryRun) checkNoBuildRuns(session, repository);
  const tasks = before?.tasks ?? [];
  const tied = options.regenerate && before ? tiedTasks(session, before) : undefined;
  const dropped = tied ? disposable(tasks, ({ id }) => !tied.has(id)) : [];
  const existing = tasks.filter((task) => !dropped.includes(task));
  const context = await contextInCheckout(workspace.root, project);
  const ground = groundOf(session, existing, context);
  const view = await takeView(session, repository);
  const brief = await briefOf(session, view, ground);
  if (![brief.specs, brief.models, brief.knownIssues, brief.followUps].some(Boolean)) return null;

  const template = await planTemplate(session, view);
  const key = await keyOf(session, view, template, brief);
  const earlier = options.regenerate ? undefined : readDraft(session);
  const merges = standingMerges(earlier, before);
  if (!options.regenerate && !options.skipCache && !options.dryRun) {
    const current = [earlier, adoptDraft(options.shared, before, merges)].find(
      (draft) => draft && isCurrent(draft, key, tasks),
    );
    if (current) return { draft: current, dropped };
  }

  const backlog = backlogSection(existing, removedTitles(merges, tasks));
  const sections = { ...brief, delta: await deltaSection(session, context), backlog };
  const prompt = planPrompt(session, template, sections);
  const schema = standaloneSchema('plan');
  if (options.dryRun) {
    const text = `Dry run: nothing is started or changed. The prompt:\n\n${prompt}\n\n${answerSection(schema)}`;
    emit({ type: 'notice', text });
    return undefined;
  }
  const planner = new Planner(session, view);
  const check = (answer: PlanAnswer): string[] => taskProblems(answer.tasks, ground);
  const shortPrompt = planPrompt(session, template, { ...sections, ...(await briefByPath(session, view)) });
  const answer = await planner.ask({ id: 'plan', prompt, shortPrompt, schema, check });
  const seen = existing.filter(({ status }) => status === 'open').map(({ id, title }) => ({ id, title }));
  const draft: PlanDraft = { version: 1, key, seen, answer, unreported: planner.usage, backlog: before?.file, merges };
  // The answer is paid for, and must outlast whatever keeps it from being merged.
  writeDraft(session, draft);
  checkNoBuildRuns(session, repository);
  return { draft, dropped };
}

/** Merges into the backlog as it is now: the user may have edited it while the planner worked. */
function mergeDraft(session: Session, { unreported, ...draft }: PlanDraft, doomed: Task[]): void {
  const how = { cached: !unreported, usage: unreported };
  const backlog = currentBacklog(session);
  const tasks = backlog?.tasks ?? [];
  const texts = new Set(doomed.map(fingerprint));
  const unwanted = disposable(tasks, (task) => texts.has(fingerprint(task)));
  // A file without tasks is no backlog.
  const dropped = unwanted.length === tasks.length && draft.answer.tasks.length === 0 ? [] : unwanted;
  const merges = standingMerges(draft, backlog);
  const { edits, ...result } = merge(session, backlog, draft.answer.tasks, { placed: merges.flat(), dropped });
  const backup = dropped.length > 0 ? logPath(session, 'before') : undefined;
  const { root } = session.workspace;
  for (const { path } of backup ? edits : [])
    if (existsSync(join(root, path))) writeWhole(join(root, backup ?? '', path), readFileSync(join(root, path)));
  for (const { path, content } of edits) writeWhole(join(root, path), content);
  writeDraft(session, { ...draft, backlog: result.file, merges: withMerge(merges, result.added) });
  session.emit({ type: 'planned', plan: { ...result, ...how, summary: draft.answer.summary, dropped, backup } });
  if (result.added.length > 0)
    session.emit({ type: 'notice', text: `Next: read them, then run ${commandFor(session, 'build')}` });
}

/**
 * The backlog is left out, since the merge changes it, and so is the delta, which follows from the rest. The map
 * is too, since a change to an unrelated project opens no gap.
 */
async function keyOf(session: Session, view: View, template: string, brief: Brief): Promise<string> {
  const { name, model, command, args } = session.project.settings.planner;
  const parts = [
    await hashOfSources(session, view),
    planPrompt(session, template, { ...brief, verify: '', workspace: '', backlog: '', delta: '' }),
    [needsBootstrap(session, []), session.project.settings.models, name, model, command, args],
  ];
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

/** An answer leaves out what the backlog had. Without that backlog it is only a part of the plan. */
function isCurrent({ key, seen }: PlanDraft, wanted: string, tasks: Task[]): boolean {
  return key === wanted && (seen.length === 0 || hasTraceOf(seen, tasks));
}

function removedTitles(merges: PlanDraft['merges'], tasks: Task[]): string[] {
  const [ids, titles] = [new Set(tasks.map(({ id }) => id)), new Set(tasks.map(({ title }) => titleKey(title)))];
  return merges.flat().flatMap(({ id, title }) => (ids.has(id) || titles.has(titleKey(title)) ? [] : title));
}

function explainSpecs({ project: { name, specFolders }, emit }: Session): void {
  emit({
    type: 'notice',
    text: [
      `${name} has no spec in ${specFolders[0]}/, so there is nothing to plan from. To get one:`,
      `  nx g nx-ralph:interview --project=${name}   an agent asks you, and writes the spec and its tasks`,
      `  nx g nx-ralph:spec --project=${name}        outlines for you to fill in`,
    ].join('\n'),
  });
}

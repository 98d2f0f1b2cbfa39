import { listed, oneLine, type Task } from '#core';
import type { Context } from '#delta';
import { documents, render, workspaceSection } from '#inputs';
import { excerpt } from '#process';
import { commandOf, planChecks, type Session } from '#project';
import type { View } from './view.js';

// Characters. Specs are what a plan is made from, so they get far more room than in a coder's prompt.
const limits = { specs: 120_000, guide: 40_000, record: 20_000, models: 30_000 };

export type Brief = Record<
  'verify' | 'workspace' | 'agents' | 'learnings' | 'specs' | 'models' | 'knownIssues' | 'followUps',
  string
>;

/** What every planner is told of the project, as sections of a prompt. One that has nothing to say is empty. */
export async function briefOf(
  session: Session,
  { inputs, tree }: View,
  { context, needsBootstrap }: { context: Context | undefined; needsBootstrap: boolean },
): Promise<Brief> {
  const { project, workspace } = session;
  await inputs.checkSpecs(tree);
  const { agentGuides, learnings, knownIssues, followUps } = project;
  const files = await inputs.texts(tree, [...agentGuides, learnings, knownIssues, followUps]);
  const section = (heading: string, paths: string[], limit: number): string =>
    documents(
      heading,
      paths.flatMap((path) => (files.get(path)?.trim() ? [[path, excerpt(files.get(path) ?? '', limit)]] : [])),
    );
  const commands = planChecks(session, workspace.graph, [], ['task']).map((check) => `\`${commandOf(check)}\``);
  return {
    verify: render(needsBootstrap ? 'plan-bootstrap' : 'plan-verify', {
      commands: listed(commands.length > 0 ? commands : [`\`npx nx run ${project.name}:test\``]),
    }),
    workspace: await workspaceSection(inputs, tree, workspace.graph),
    agents: section('How this repository works', agentGuides.toReversed(), limits.guide),
    specs: specsSection(project.specFolders, await inputs.specs(tree)),
    models: modelsSection(context),
    learnings: section('What earlier tasks learned', [learnings], limits.record),
    knownIssues: section('Tasks that failed or are blocked', [knownIssues], limits.record),
    followUps: section('Follow-ups that coders reported', [followUps], limits.record),
  };
}

/** What replaces a brief's files once a planner has run out of context. */
export async function briefByPath({ project }: Session, { inputs, tree }: View): Promise<Partial<Brief>> {
  const others = await inputs.texts(tree, [
    ...project.agentGuides,
    project.learnings,
    project.knownIssues,
    project.followUps,
  ]);
  const paths = [...new Set([...others.keys(), ...(await inputs.specs(tree)).keys()])];
  const specs = render('plan-specs', { paths: listed(paths, 500) });
  return { agents: '', learnings: '', knownIssues: '', followUps: '', specs };
}

/** The tasks that a planner must not plan again. Open ones come first, since the list may be cut off. */
export function backlogSection(tasks: Task[], removed: string[] = []): string {
  const lines = tasks
    .toSorted((a, b) => Number(b.status === 'open') - Number(a.status === 'open'))
    .map(({ id, title, status, criteria }) =>
      oneLine(
        `${id} (${status}) ${title}${status === 'open' && criteria.length > 0 ? `: ${criteria.join('; ')}` : ''}`,
      ),
    );
  const all = [...removed.map((title) => `(removed by the user) ${oneLine(title)}`), ...lines];
  const shown = all.map((line) => (line.length > 300 ? `${line.slice(0, 299).toWellFormed()}…` : line));
  return all.length > 0 ? render('plan-backlog', { tasks: listed(shown, 500) }) : '';
}

function specsSection([own]: string[], files: Map<string, string>): string {
  const isOwn = (path: string): number => Number(path.startsWith(`${own}/`));
  const included: [string, string][] = [];
  const byPath: string[] = [];
  let room = limits.specs;
  for (const [path, text] of [...files].sort(([a], [b]) => isOwn(b) - isOwn(a))) {
    if (text.length > room) byPath.push(path);
    else if (text.trim() !== '') {
      included.push([path, text]);
      room -= text.length;
    }
  }
  const rest = byPath.length > 0 && render('plan-specs', { paths: listed(byPath, 500) });
  return [documents('Specs', included), rest].filter(Boolean).join('\n\n');
}

function modelsSection(context: Context | undefined): string {
  if (!context) return '';
  const lines = [
    ...context.models.map(({ name, written }) => `- Model \`${name}\`: ${written}`),
    ...context.glossary.map(({ primary, definition }) => `- Term "${primary}"${definition ? `: ${definition}` : ''}`),
    ...(context.testingStrategy ? [`- Testing strategy: ${context.testingStrategy}`] : []),
  ];
  return lines.length > 0 ? `## What ${context.file} defines\n\n${excerpt(lines.join('\n'), limits.models)}` : '';
}

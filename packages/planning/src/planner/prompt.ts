import { listed } from '#core';
import { compareModels, type Context, explain } from '#delta';
import { fill, ownTemplate, placeholdersIn, render, scopeOf, withPlaceholders } from '#inputs';
import type { Session } from '#project';
import type { Brief } from './brief.js';
import type { View } from './view.js';

/** The user's `PROMPT_plan.md`, else the default. */
export async function planTemplate({ project }: Session, { inputs, tree }: View): Promise<string> {
  const files = await inputs.texts(tree, project.planTemplates);
  return project.planTemplates.map((path) => files.get(path)).find((text) => text !== undefined) ?? ownTemplate('plan');
}

/** A template from another loop has no placeholders, and gets every section after its own text. None may lose the backlog or the checks. */
export function planPrompt(
  { project }: Session,
  template: string,
  sections: Brief & { backlog: string; delta: string },
): string {
  const all = { tasks: render('plan-tasks'), ...sections };
  const used = placeholdersIn(template);
  const names = Object.keys(all);
  const whole = withPlaceholders(template, names.some((name) => used.includes(name)) ? ['verify', 'backlog'] : names);
  return fill(whole, { ...all, project: project.name, projectRoot: project.root });
}

/** Compared afresh, since the delta's file may be older than the code. */
export async function deltaSection({ workspace, project }: Session, context: Context | undefined): Promise<string> {
  if (!context?.models.length) return '';
  const verdicts = await compareModels(context, await scopeOf(workspace.root, workspace.graph, project));
  const findings = verdicts.flatMap(explain);
  return findings.length > 0 ? render('plan-delta', { file: context.file, findings: listed(findings, 300) }) : '';
}

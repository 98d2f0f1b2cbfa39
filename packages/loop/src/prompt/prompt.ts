import { excerpt } from '#process';
import type { GateResult } from '../events.js';
import { gateName } from '../gates/layer.js';
import { commandOf, ownCheck, planChecks } from '../gates/plan.js';
import type { Progress } from '../journal.generated.js';
import { contextAt } from '../models/context.js';
import { attemptsAllowed } from '../progress.js';
import { qaSection } from '../qa/prompt.js';
import { resultPath } from '../result.js';
import type { Job, Run } from '../run.js';
import { tddFor } from '../tdd/scope.js';
import { fenced, listed } from '../text.js';
import type { Graph } from '../workspace.js';
import { documents } from './documents.js';
import { modelsSection } from './models.js';
import { chooseSpecs } from './specs.js';
import { fill, ownTemplate, placeholdersIn, render } from './template.js';

export type PromptContext = Pick<Run, 'project' | 'config' | 'inputs' | 'branch'> & { graph: Graph; red: GateResult[] };

// Characters. The task itself is never cut.
const limits = { guide: 40_000, learnings: 12_000, redOutput: 6000, shortOutput: 1500 };

/** The prompt for the next attempt, from the files as they are in a commit. */
export async function buildPrompt(
  context: PromptContext,
  job: Job,
  progress: Progress,
  commit: string,
): Promise<string> {
  const { project, inputs, branch } = context;
  const specPaths = await inputs.specPaths(commit);
  const files = await inputs.texts(commit, [
    ...project.promptTemplates,
    ...project.agentGuides,
    project.learnings,
    ...specPaths,
  ]);
  const learnings = files.get(project.learnings)?.trim();
  const specs = chooseSpecs(job, new Map([...files].filter(([path]) => specPaths.includes(path))));
  const sections = {
    task: taskSection(job, (await inputs.backlog(commit)).description),
    models: modelsSection(job, await contextAt(inputs, project, commit)),
    verify: [verifySection(context, job), ...qaSection(project, context.graph)].join('\n\n'),
    red: redSection(context, progress.overflowed ? limits.shortOutput : limits.redOutput),
    tdd: tddFor(project, job) === 'required' ? render('tdd') : '',
    retry: [retrySection(progress, attemptsAllowed(context, progress)), guidanceSection(progress)]
      .filter(Boolean)
      .join('\n\n'),
    agents: documents(
      'How this repository works',
      project.agentGuides
        .toReversed()
        .flatMap((path) => (files.has(path) ? [[path, excerpt(files.get(path) ?? '', limits.guide)]] : [])),
    ),
    learnings: documents(
      'What earlier tasks learned',
      learnings ? [[project.learnings, excerpt(learnings, limits.learnings)]] : [],
    ),
    specs:
      documents('Specs', specs.included) +
      (specs.byPath.length > 0 ? `\n\nRead these where they bear on the task:\n\n${listed(specs.byPath, 200)}` : ''),
    rules: render('rules', {
      branch,
      backlogFile: project.backlog,
      learningsFile: project.learnings,
      resultFile: resultPath,
      mayContest: project.settings.review.when === 'never' ? '' : render('may-contest'),
      mayChange:
        job.mayChange.length > 0
          ? render('may-change', { globs: job.mayChange.map((glob) => `\`${glob}\``).join(', ') })
          : '',
    }),
  };
  if (progress.overflowed) {
    const specsByRank = [...specs.included.map(([path]) => path), ...specs.byPath];
    const paths = [...[...project.agentGuides, project.learnings].filter((path) => files.has(path)), ...specsByRank];
    const byPath = paths.length > 0 ? render('by-path', { paths: listed(paths) }) : '';
    Object.assign(sections, { agents: '', learnings: '', specs: byPath });
  }
  const template =
    project.promptTemplates.map((path) => files.get(path)).find((text) => text !== undefined) ?? ownTemplate('build');
  const values = {
    ...sections,
    project: project.name,
    projectRoot: project.root,
    taskId: job.id,
    taskTitle: job.title,
    attempt: String(progress.spent + 1),
    backlogFile: project.backlog,
    learningsFile: project.learnings,
  };
  return `${fill(withNeededSections(template, Object.keys(sections)), values)}\n`;
}

/** A template from another loop has no placeholders, and gets every section after its own text. No template may lose what is checked or what failed. */
function withNeededSections(template: string, sections: string[]): string {
  const used = placeholdersIn(template);
  const missing = (used.includes('task') ? ['models', 'tdd', 'red', 'retry'] : sections).filter(
    (name) => !used.includes(name),
  );
  return `${[template.trimEnd(), ...missing.map((name) => `{{${name}}}`)].join('\n\n')}\n`;
}

export function taskSection(
  { id, title, description, criteria, notes, bootstrap, context }: Job,
  goal: string | undefined,
): string {
  return [
    `## Task ${id}: ${title}`,
    description !== title && description,
    criteria.length > 0 && `Acceptance criteria:\n\n${criteria.map((criterion) => `- ${criterion}`).join('\n')}`,
    notes && `Notes: ${notes}`,
    bootstrap && render('bootstrap'),
    context,
    goal && `This task is one step towards: ${goal}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function guidanceSection({ guidance = [] }: Pick<Progress, 'guidance'>): string {
  return guidance.length > 0 ? render('guidance', { notes: guidance.map(fenced).join('\n\n') }) : '';
}

function verifySection(context: PromptContext, job: Job): string {
  const { project, graph } = context;
  const checks = [...planChecks(context, graph, [], ['task']), ...ownCheck(context, job)];
  const lines = checks.map(
    (check) =>
      `- \`${commandOf(check)}\`${check.expected?.length ? `, whose output must name ${check.expected.join(', ')}` : ''}`,
  );
  if (job.bootstrap && !checks.some(({ layer }) => layer.target === 'test'))
    lines.push(`- \`npx nx run ${project.name}:test\``);
  return render('verify', { commands: lines.join('\n') });
}

function redSection({ project, red }: PromptContext, longest: number): string {
  const own = red.filter((result) => result.project === project.name);
  const layers = own.map(
    (result) =>
      `${gateName(result)} ${result.required ? 'must pass before this task can land' : 'does not hold this task up'}:\n\n${fenced(excerpt(result.output ?? '', longest))}`,
  );
  return own.length > 0 ? render('red', { project: project.name, layers: layers.join('\n\n') }) : '';
}

function retrySection({ rejections, work, spent, handover, overflowed }: Progress, attempts: number): string {
  if (rejections.length === 0 && !work && !overflowed) return '';
  const reasons = [
    ...rejections.map(({ kind, detail }) =>
      render(`retry-${kind}`, { detail: fenced(overflowed ? excerpt(detail, limits.shortOutput) : detail) }),
    ),
    ...(handover && work ? [render('handover', { note: fenced(handover) })] : []),
    ...(overflowed ? [render('overflow')] : []),
  ];
  return render('retry', {
    attempt: String(spent + 1),
    attempts: String(attempts),
    state: render(work ? 'work-kept' : 'work-reset'),
    reasons: reasons.join('\n\n'),
  });
}

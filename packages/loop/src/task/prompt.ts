import { resultPath } from '#calls';
import { attemptsAllowed, fenced, type Job, listed, type Progress } from '#core';
import {
  checkPlaceholders,
  chooseSpecs,
  documents,
  fill,
  guidanceSection,
  ownTemplate,
  quotedFiles,
  render,
  taskSection,
  withCoderSections,
} from '#inputs';
import { excerpt } from '#process';
import type { Check, Checks, Instructions, PromptContext } from '../check.js';

// Characters. The task itself is never cut.
const limits = { guide: 40_000, learnings: 12_000, shortOutput: 1500 };

/** The prompt for the next attempt, from the files as they are in a commit. */
export async function buildPrompt(
  context: Omit<PromptContext, 'isShort'> & { branch: string; checks: Checks },
  job: Job,
  progress: Progress,
): Promise<string> {
  const { project, inputs, branch, commit, checks } = context;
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
    ...(await instructionsOf(checks.list, { ...context, isShort: progress.overflowed === true }, job)),
    retry: [
      retrySection(progress, attemptsAllowed(project.settings, progress)),
      reviewerTestsSection(progress),
      guidanceSection(progress),
    ]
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
  return `${fill(withCoderSections(template, Object.keys(sections)), values)}\n`;
}

async function instructionsOf(checks: Check[], context: PromptContext, job: Job): Promise<Instructions> {
  const all: Instructions[] = [];
  for (const check of checks) all.push((await check.instruct?.(context, job)) ?? {});
  const section = (name: keyof Instructions): string => all.flatMap((one) => one[name] || []).join('\n\n');
  return Object.fromEntries(checkPlaceholders.map((name) => [name, section(name)]));
}

function reviewerTestsSection({ reviewerTests = [], overflowed }: Progress): string {
  if (reviewerTests.length === 0) return '';
  const files = overflowed
    ? listed(
        reviewerTests.map(({ path }) => path),
        Infinity,
      )
    : quotedFiles(reviewerTests.map(({ path, content }) => [path, content]));
  return render('retry-reviewer-tests', { files });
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

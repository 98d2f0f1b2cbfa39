import { fenced, grouped, listed } from '#core';
import type { FilePatch } from '#git';
import {
  chooseSpecs,
  contextAt,
  documents,
  fill,
  modelsSection,
  ownTemplate,
  quotedFiles,
  render,
  specsSection,
  withPlaceholders,
  workspaceSection,
} from '#inputs';
import type { CheckContext } from '#loop';
import { excerpt } from '#process';
import { changeSection, sinceSection } from './change.js';
import { gatesSection } from './gates-section.js';
import { testLimits } from './offered-test.js';
import type { Subject } from './subject.js';
import { contestedPaths } from './verdict.js';

// Characters.
const limits = { guide: 40_000, diff: 120_000, since: 30_000, shortDiff: 10_000, output: 4000 };

/** The prompt, and a short one for a reviewer whose context it has filled. */
export async function reviewPrompts(
  context: CheckContext,
  subject: Subject,
  { patches, since }: { patches: FilePatch[]; since?: FilePatch[] },
  app: string,
): Promise<{ prompt: string; shortPrompt: string }> {
  const { project, inputs, baseline, workspace } = context;
  const { job, base, commit, evidence } = subject;
  // What tells the reviewer how to judge comes from before the change.
  const before = await inputs.texts(base, [...project.reviewTemplates, ...project.agentGuides]);
  const specs = await inputs.specs(commit);
  // A review of a branch may not have surveyed its base.
  const graph = baseline.survey.graph.size > 0 ? baseline.survey.graph : workspace.graph;
  const guides = project.agentGuides.toReversed().filter((path) => before.has(path));
  const earlier = (room: number): string =>
    earlierSection(subject, since ? sinceSection(context, subject, since, room) : '');
  // What tasks have in common comes first, so that a provider can cache it.
  const sections = {
    method: render('review-method'),
    trying: render('review-trying', { longest: grouped(testLimits.characters), most: String(testLimits.perReview) }),
    workspace: await workspaceSection(inputs, base, graph),
    agents: documents(
      'How this repository works',
      guides.map((path) => [path, excerpt(before.get(path) ?? '', limits.guide)]),
    ),
    specs: specsSection(chooseSpecs(job, specs)),
    models: modelsSection(job, await contextAt(inputs, project, commit)),
    subject: subject.brief,
    criteria: render('review-criteria', {
      criteria: subject.criteria.map((text, index) => `${index + 1}. ${text.replaceAll('\n', '\n   ')}`).join('\n'),
    }),
    gates: gatesSection(
      evidence,
      patches.map(({ path }) => path),
    ),
    contested: contestedSection(subject),
    app,
    change: changeSection(context, subject, patches, limits.diff),
    earlier: earlier(limits.since),
  };
  const own = project.reviewTemplates.map((path) => before.get(path)).find((text) => text !== undefined);
  const whole = withPlaceholders(own ?? ownTemplate('review'), Object.keys(sections));
  const values = {
    ...sections,
    project: project.name,
    projectRoot: project.root,
    taskId: job.id,
    taskTitle: job.title,
  };
  const change = changeSection(context, subject, patches, limits.shortDiff);
  return {
    prompt: fill(whole, values),
    shortPrompt: fill(whole, {
      ...values,
      change,
      earlier: earlier(0),
      agents: '',
      specs: specsSection({ included: [], byPath: [...guides, ...specs.keys()] }),
    }),
  };
}

function earlierSection(subject: Subject, since: string): string {
  const { earlier, reviewerTests = [] } = subject;
  const contested = reviewerTests.filter(({ path }) => contestedPaths(subject).includes(path));
  const files = quotedFiles(contested.map(({ path, content }) => [path, content]));
  const tests = files && render('review-earlier-tests', { files });
  return earlier ? render('review-earlier', { findings: fenced(earlier.findings), tests, since }) : tests;
}

function contestedSection({ contest }: Subject): string {
  if (!contest) return '';
  const { weakenings, withOriginals } = contest;
  return render('review-contested', {
    weakenings: listed([...new Set(weakenings.map(({ path, reason }) => `${path} ${reason}.`))], Infinity),
    withOriginals: withOriginals
      ? render('review-originals', { detail: fenced(excerpt(withOriginals, limits.output)) })
      : '',
  });
}

import { join } from 'node:path';
import { agentName, ask, readAnswer, type Respondent } from '#calls';
import { listed, type Review, type ReviewerTest } from '#core';
import { changesBetween, type FilePatch, pathsOf } from '#git';
import { type CheckContext, gatesIn, type Unlocked } from '#loop';
import type { Mask } from '#process';
import { logPath } from '#project';
import { diffFile, patchesOf, patchesSinceLastRound, sinceFile } from './change.js';
import { testsIn } from './citations.js';
import { listPassedTests, testsFile } from './gates-section.js';
import { reviewPrompts } from './prompt.js';
import { reproduceAll } from './reproduce.js';
import type { Subject } from './subject.js';
import type { ReviewVerdict } from './verdict.generated.js';
import { type Asked, objections, offersIn, toRuling, verdictForm } from './verdict.js';
import { inReviewWorktree } from './worktree.js';

/** Keeps an answer while its tests run, so that a kill costs no second reviewer. */
export interface AnswerStore {
  kept?: { reviewer: string; verdict: string };
  keep(answer: { reviewer: string; verdict: string }): void;
}

type Heard = { reviewer: string } & ({ answer: ReviewVerdict } | { problems: string[]; said?: string });

/**
 * One round: a fresh reviewer's verdict on a subject, and those of its tests that the controller has seen fail. Where no
 * reviewer gives a whole verdict, the outcome says so.
 */
export async function review(
  context: CheckContext,
  subject: Subject,
  unlocked: Unlocked,
  store?: AnswerStore,
): Promise<{ result: Review; reproduced: ReviewerTest[] }> {
  const { repository, supervisor, emit } = context;
  const { kind, job, base, commit, round, evidence } = subject;
  emit({ type: 'review-started', kind, task: job, round });
  const asked = {
    ...subject,
    isLive: evidence.some(({ briefing }) => briefing?.app),
    tests: testsIn(gatesIn(evidence)),
    changedPaths: pathsOf(await changesBetween(repository, base, commit)),
  };
  // While a check keeps something running in the gates' worktree, no other task can go on.
  const isInUse = evidence.some(({ release }) => release);
  const heard =
    (await recall(store, asked)) ??
    (await (isInUse ? askReviewer(context, asked) : unlocked(() => askReviewer(context, asked))));
  const { reviewer } = heard;
  const offers = 'answer' in heard ? offersIn(heard.answer) : [];
  if ('answer' in heard && offers.length > 0) store?.keep({ reviewer, verdict: masked(heard.answer, supervisor.mask) });
  const reproductions = await reproduceAll(context, subject, offers);
  const ruling =
    'answer' in heard
      ? toRuling(heard.answer, asked, supervisor.mask, reproductions)
      : {
          outcome: 'no-verdict' as const,
          summary: supervisor.mask(`${listed(heard.problems)}${heard.said ? `\nIt said: ${heard.said}` : ''}`),
          criteria: [],
          contested: [],
          findings: [],
        };
  const at = new Date().toISOString();
  const result = { kind, id: job.id, title: job.title, commit, round, at, reviewer, ...ruling };
  emit({ type: 'reviewed', review: result });
  const reproduced = [...new Set(reproductions.values())].flatMap((one) => (one.kind === 'reproduced' ? one.test : []));
  return { result, reproduced };
}

async function recall(store: AnswerStore | undefined, asked: Asked): Promise<Heard | undefined> {
  if (!store?.kept) return undefined;
  const read = await readAnswer(store.kept.verdict, verdictForm(asked));
  return 'answer' in read ? { ...read, reviewer: store.kept.reviewer } : undefined;
}

/** A short secret may be an ordinary word of a path or of code, so those lose only the long ones. */
function masked(verdict: ReviewVerdict, mask: Mask): string {
  return JSON.stringify(verdict, (key, value: unknown) => {
    if (typeof value !== 'string') return value;
    return ['path', 'content', 'control', 'step', 'verdict'].includes(key) ? mask.onlyLong(value) : mask(value);
  });
}

async function askReviewer(context: CheckContext, subject: Subject & Asked): Promise<Heard> {
  const { job, round, attempt, evidence, isLive: live } = subject;
  const diffs = { patches: await patchesOf(context, subject), since: await patchesSinceLastRound(context, subject) };
  const briefings = evidence.flatMap(({ briefing }) => briefing ?? []);
  const section = briefings.flatMap(({ text }) => text || []).join('\n\n');
  const screenshots = briefings.flatMap((one) => one.images).map(({ path, copyOf }) => ({ path, content: { copyOf } }));
  const app = briefings.find((one) => one.app)?.app;
  const textOf = (patches: FilePatch[]): string => patches.map(({ text }) => `${text}\n`).join('');
  const handouts = [
    { path: diffFile, content: textOf(diffs.patches) },
    ...(diffs.since ? [{ path: sinceFile, content: textOf(diffs.since) }] : []),
    { path: testsFile, content: listPassedTests(evidence) },
    ...screenshots,
  ];
  const site = context.agentSite;
  const images = screenshots.map(({ path }) => join(site.place.cwd, path));
  let tries = 0;
  const lend: Respondent['lend'] = (work) => {
    const logs = logPath(context, `${job.id}-${attempt}-review-${round}${tries++ > 0 ? `-${tries}` : ''}`);
    return inReviewWorktree(context, subject, handouts, () => work({ site, logs, images }));
  };
  const env = { RALPH_ROUND: String(round), ...(app && { RALPH_QA_URL: app.url }) };
  const mayRead = app?.log ? [app.log] : [];
  const reply = await ask(
    context,
    { agent: context.project.settings.review.agent, role: 'reviewer', attempt, live, env, mayRead, lend },
    { id: job.id, ...(await reviewPrompts(context, subject, diffs, section)), ...verdictForm(subject) },
  );
  return { ...reply, reviewer: agentName(reply.by) };
}

/** Why a review did not approve: in one line, and in full for whoever takes it from here. */
export function explainReview(result: Review): { summary: string; detail: string } {
  if (result.outcome === 'no-verdict') {
    const summary = 'The reviewer gave no verdict.';
    const fix = 'Check review.agent in ralph.config.ts. With --retryFailed the same work is reviewed again.';
    return { summary, detail: `${summary} Its last answer:\n${result.summary}\n\n${fix}` };
  }
  const points = objections(result);
  const more = points.length > 1 ? ` (And ${points.length - 1} more.)` : '';
  return {
    summary: `The reviewer sent it back. ${points[0]?.split('\n')[0]?.slice(0, 200).toWellFormed()}${more}`,
    detail: listed(
      points.map((point) => point.replaceAll('\n', '\n  ')),
      Infinity,
    ),
  };
}

import { quote } from 'shell-quote';
import { isFinished, isOneOff, oneLine, repairId, type TaskState, updateId } from '#core';
import type { History, Status } from '#state';
import type { Facts, NextCommand } from '../page/data.js';

/** As the user types them in this workspace, such as `npx nx run app:ralph-build`. */
export interface Commands {
  build: string;
  /** Builds all projects. */
  runMany: string;
  control: string;
  review: string;
  statusOf: (project: string) => string;
}

/** Only commands that would change or show something. The last one, which begins with "Next:", is the way on. */
export function nextCommands(
  facts: Facts,
  { status, history, commands }: { status: Status; history?: History; commands: Commands },
): NextCommand[] {
  const { branch, lastBuild } = facts;
  const { control } = commands;
  if (lastBuild.state === 'paused') return [{ before: 'Next:', command: `${control} --resume` }];
  if (lastBuild.isLive || facts.problem !== undefined) return [];

  const branchFlag = ` --branch=${quote([branch?.name ?? ''])}`;
  // Without it, a build may start on another branch, and do the landed tasks again.
  const onBranch = status.countsUnmerged ? branchFlag : '';
  const build = commands.build + onBranch;
  const review = commands.review + (history?.isElsewhere ? branchFlag : '');
  const states = withAnswered(status);
  const setbacks = states.filter(hasSetback).map(({ task: { id }, state, remedy }) => ({ id, state, remedy }));
  const merge = history?.owedMerge;
  const needsEdit = setbacks.find(({ remedy }) => remedy);
  const asking =
    setbacks.find(({ state, remedy }) => state === 'blocked' && !remedy) ??
    (merge === 'blocked' ? { id: updateId } : undefined);
  const byHand = setbacks.find(({ state }) => state === 'failed') ?? setbacks[0];
  const saved = [...setbacks, ...(facts.isRepairGivenUp ? [{ id: repairId }] : [])].find(({ id }) =>
    history?.restorable.has(id),
  );
  // A build takes a task of `--do` only when it is named.
  const oneOff = states.findLast((entry) => isOneOff(entry.task) && !isFinished([entry]));
  const way: NextCommand | undefined = merge
    ? { before: 'Next:', command: `${build} --update${merge === 'failed' ? ' --retryFailed' : ''}` }
    : wayOn(facts, { ...status, states }, { ...commands, build, review });
  const hasUnmerged = !status.isWaiting && facts.tasks.some(({ isUnmerged }) => isUnmerged);
  const log = `git log -p ${quote([`${branch?.base}..${branch?.name}`])}`;
  const say = (before: string, command: string, after?: string): NextCommand => ({ before, command, after });
  return [
    needsEdit && say(`After your edit for ${oneLine(needsEdit.id)}:`, confined(build, needsEdit)),
    asking && say('To answer:', `${confined(control, asking)} --say="…"`),
    saved && say(`To get the saved work of ${oneLine(saved.id)}:`, `${control} --restore=${quote([saved.id])}`),
    byHand && say('If you do one by hand, commit it, and then:', `${control} --done=${quote([byHand.id])}${onBranch}`),
    hasUnmerged &&
      ((way ?? oneOff) ? say('To read what has landed:', log) : say('Next: read the work with', log, ', and merge it')),
    oneOff && say(way ? 'To go on with the task of --do:' : 'Next:', confined(build, oneOff.task)),
    way,
  ].filter((command) => command !== undefined && command !== false);
}

/** Undefined once all that is left is to merge, or to go on with a task of `--do`. */
function wayOn(
  { branch, owesEnd, isRepairGivenUp }: Facts,
  { states, stories = [], isWaiting }: Status,
  { runMany, build, review, statusOf }: Commands,
): NextCommand | undefined {
  const next = (command: string, words = ''): NextCommand => ({ before: `Next: ${words}`.trim(), command });
  const retry = `${build} --retryFailed`;
  const backlog = states.filter(({ task }) => !isOneOff(task));
  const needs = backlog.find((entry) => entry.needs)?.needs;
  const skipped = backlog.find(({ task, state }) => state === 'skipped' && task.status === 'open');
  const done = states.findLast(({ state }) => state === 'done');
  const [other] = branch?.unfinished ?? [];

  const setbacks = backlog.filter(hasSetback);
  const isQuestion = ({ task, state, remedy }: TaskState): boolean => state === 'blocked' && !remedy && !task.setback;
  if (setbacks.length > 0 && setbacks.every(isQuestion)) return next(build, 'answer, and run');
  if (setbacks.length > 0) return next(retry, 'change the text of those tasks, or run');
  if (needs) return next(runMany, `build ${needs} first, or all projects with`);
  if (stories.some(({ state }) => state === 'failed'))
    return { ...next(retry, 'mend those stories and run'), after: ', or delete their entries in known-issues.md' };
  if (backlog.some(({ state }) => state === 'open') || stories.length > 0 || isWaiting) return next(build);
  if (skipped && !isFinished(backlog)) return next(confined(build, skipped.task));
  if (owesEnd && done) {
    const proving = backlog.length > 0 ? build : confined(build, done.task);
    return isRepairGivenUp
      ? next(`${proving} --retryFailed`, 'commit a fix, or leave it to a new repair, and run')
      : next(proving);
  }
  if (branch?.unchecked.length) return next(review, 'check the whole branch with');
  return other && next(statusOf(other.project), `see what is left of ${other.project} with`);
}

/** A note for a task gives it a new start in the next build. */
function withAnswered({ states, notes = [] }: Status): TaskState[] {
  const answered = new Set(notes.map(({ task }) => task));
  return states.map((entry) =>
    hasSetback(entry) && answered.has(entry.task.id) ? { ...entry, state: 'open' } : entry,
  );
}

/** One of its own, and not that of a task that it needs. */
function hasSetback({ state, isHeldUp }: TaskState): boolean {
  return (state === 'failed' || state === 'blocked') && !isHeldUp;
}

function confined(command: string, { id }: { id: string }): string {
  return `${command} --task=${quote([id])}`;
}

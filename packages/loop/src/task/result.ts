import { readFileSync, statSync } from 'node:fs';
import { resultPath } from '#calls';
import { decodeLossy, findProblems, formatPath, type Problem } from '#config';
import { type FollowUp, oneLine, titleKey } from '#core';
import { excerpt, type Mask } from '#process';
import type { Worker } from '../worker.js';
import type { AgentResult } from './result.generated.js';

const largestResult = 1024 * 1024;
const mostFollowUps = 10;

type Result = Omit<AgentResult, 'followUps'> & { followUps: FollowUp[] };

/** What the agent reported, if anything. A file that cannot be read counts as none, since the diff is the answer. */
export function readResult(worker: Worker): Result | undefined {
  return readResultFile(worker, worker.agentSite.worktree.file(resultPath));
}

export function readResultFile(
  { supervisor, emit }: Pick<Worker, 'supervisor' | 'emit'>,
  file: string,
): Result | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0) return undefined;
  try {
    if (stats.size > largestResult) throw new Error('it is larger than 1 MB');
    const result = JSON.parse(decodeLossy(readFileSync(file))) as AgentResult;
    const problems = findProblems('result', result);
    const fatal = problems.find(({ path }) => path[0] !== 'followUps');
    if (fatal) throw new Error(describe(fatal));
    if (result.status === undefined && !result.followUps) throw new Error('it needs the key "status".');
    if (problems[0]) emit({ type: 'warning', text: `The agent's follow-ups are ignored: ${describe(problems[0])}` });
    return {
      ...result,
      question: result.question && excerpt(supervisor.mask(result.question), 2000),
      followUps: problems[0] ? [] : toFollowUps(result.followUps, supervisor.mask),
    };
  } catch (error) {
    emit({ type: 'warning', text: `The agent's result file is ignored: ${(error as Error).message}` });
    return undefined;
  }
}

function describe({ path, message }: Problem): string {
  return `${formatPath(path) || 'it'} ${message}`;
}

/** Few, short and each in one line, since they are committed. */
function toFollowUps(reported: AgentResult['followUps'] = [], mask: Mask): FollowUp[] {
  const clean = (text: string, length: number): string => oneLine(mask(text)).slice(0, length).toWellFormed().trim();
  const titles = new Set(['']);
  return reported
    .map((entry) => (typeof entry === 'string' ? { title: entry } : entry))
    .filter(({ title }) => !titles.has(titleKey(title)) && titles.add(titleKey(title)))
    .slice(0, mostFollowUps)
    .map(({ title, description = '', acceptanceCriteria = [] }) => ({
      title: clean(title, 200),
      description: clean(description || (title.length > 200 ? title : ''), 2000),
      criteria: acceptanceCriteria
        .slice(0, 10)
        .map((criterion) => clean(criterion, 500))
        .filter(Boolean),
    }));
}

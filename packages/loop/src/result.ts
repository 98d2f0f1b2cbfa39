import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText, findProblems, formatPath } from '#config';
import { excerpt } from '#process';
import type { AgentResult } from './result.generated.js';
import type { Run } from './run.js';

/** Inside the worktree, since an agent's sandbox may let it write nowhere else. */
export const resultPath = '.nx-ralph/result.json';

const largestResult = 1024 * 1024;

/** What the agent reported, if anything. A file that cannot be read counts as none, since the diff is the answer. */
export function readResult({ agentSite, supervisor, emit }: Run): AgentResult | undefined {
  const file = join(agentSite.place.cwd, resultPath);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0) return undefined;
  try {
    if (stats.size > largestResult) throw new Error('it is larger than 1 MB');
    const result = JSON.parse(decodeText(readFileSync(file)).text) as AgentResult;
    const [problem] = findProblems('result', result);
    if (problem) throw new Error(`${formatPath(problem.path) || 'it'} ${problem.message}`);
    return { ...result, question: result.question && excerpt(supervisor.mask(result.question), 2000) };
  } catch (error) {
    emit({ type: 'warning', text: `The agent's result file is ignored: ${(error as Error).message}` });
    return undefined;
  }
}

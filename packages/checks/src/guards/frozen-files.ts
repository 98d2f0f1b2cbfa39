import { refusal, type Rejection } from '#core';
import { isTestFile } from '#guards';
import type { Diff } from '#inputs';
import { type Check, type CheckContext, passedUnless } from '#loop';
import { backlogGuard } from './backlog.js';
import { frozenGuard } from './frozen.js';
import { learningsGuard } from './learnings.js';
import { runAsUserGuard } from './run-as-user.js';

const guards = [backlogGuard, frozenGuard, learningsGuard, runAsUserGuard];

/** Refuses a change to what no attempt may change, whatever its task allows. */
export const frozenFiles = {
  phase: 'work',
  run: async (draft, context) => passedUnless(await refuseFrozen(context, draft)),
  async afterSync(diff, context) {
    const tests = diff.changes.flatMap(({ before }) => before?.path ?? []).filter((path) => isTestFile(path));
    const findings = tests.map(
      (path) => `\`nx sync\` changes the test ${path}. Run it yourself, so that the change is part of your work.`,
    );
    return refusal(findings) ?? refuseFrozen(context, diff);
  },
} satisfies Check;

async function refuseFrozen(context: CheckContext, diff: Diff): Promise<Rejection | undefined> {
  return refusal((await Promise.all(guards.map(async (guard) => guard(context, diff)))).flat());
}

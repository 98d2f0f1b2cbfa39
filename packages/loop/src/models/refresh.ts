import { deltaBytes, toDelta } from '#delta';
import { deltaMessage } from '../commit-message.js';
import { checkTip } from '../gates/baseline.js';
import { tipOf } from '../land.js';
import { commitOwnFile } from '../own-file.js';
import type { Run } from '../run.js';
import { contextAt, deltaFileOf } from './context.js';
import { compareAt } from './gate.js';

/** Brings the delta up to date with the branch, in a commit of its own. */
export async function refreshDelta(run: Run): Promise<void> {
  const { inputs, project, baseline, emit } = run;
  const context = await contextAt(inputs, project, await tipOf(run));
  if (!context) return;
  const file = deltaFileOf(context);
  await commitOwnFile(run, file, deltaMessage(project), async (existing, tip) => {
    await checkTip(run, tip);
    const verdicts = await compareAt(run, project, context, { commit: tip, tip, graph: baseline.survey.graph });
    emit({ type: 'synced', file, verdicts });
    return deltaBytes(toDelta(verdicts), existing);
  });
}

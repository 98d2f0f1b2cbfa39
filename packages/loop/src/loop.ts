import { nextTask } from '#backlog';
import { checkTip } from './gates/baseline.js';
import { gateName } from './gates/layer.js';
import { runEndLayers } from './end-layers.js';
import { tipOf } from './land.js';
import { limitReached } from './limits.js';
import { currentStates, progressOf } from './progress.js';
import type { Run } from './run.js';
import { timed } from './steps.js';
import { checkStory } from './stories/check.js';
import { currentStories, isDue } from './stories/state.js';
import { workOn } from './task.js';

/** How a run ended, apart from the state of its tasks. */
export interface LoopEnd {
  stopped?: string;
  /** Whether something that was attempted did not land. */
  fellShort: boolean;
}

const mostFailuresInARow = 3;

/** Takes task after task until none is left or something stops the run. */
export async function runLoop(run: Run): Promise<LoopEnd> {
  const { options, baseline, project, emit } = run;
  let fellShort = false;
  let failuresInARow = 0;
  const checked = new Set<string>();
  for (let taken = 0; ;) {
    run.signal.throwIfAborted();
    const tip = await tipOf(run);
    const story = (await currentStories(run, tip)).find(
      (entry) => isDue(entry, options) && !checked.has(entry.story.id),
    );
    if (story) {
      checked.add(story.story.id);
      const end = await checkStory(run, story);
      fellShort ||= end.fellShort;
      if (end.stopped) return { ...end, fellShort };
      continue;
    }
    const states = await currentStates(run, tip);
    const wanted = states.filter(({ task, state }) => state !== 'open' || task.id === (options.task ?? task.id));
    const task = nextTask(wanted);
    if (states.every(({ state }) => state === 'done' || state === 'skipped')) {
      const stopped = await runEndLayers(run);
      return { stopped, fellShort: fellShort || stopped !== undefined };
    }
    if (!task && options.task !== undefined && wanted.some(({ state }) => state === 'open'))
      return { stopped: `${options.task} now depends on a task that is not done.`, fellShort: true };
    if (!task || (options.once && taken > 0)) return { fellShort };
    if (failuresInARow === mostFailuresInARow) {
      return {
        stopped: `${failuresInARow} tasks in a row failed, so something may be wrong with all of them.`,
        fellShort,
      };
    }
    const { stage } = progressOf(run, task);
    const limit = stage === 'open' ? limitReached(run) : undefined;
    if (limit) return { stopped: limit.why, fellShort: fellShort || !limit.wasAskedFor };

    if (stage !== 'passed') await timed(run, task, 'setup', () => checkTip(run, tip));
    const red = baseline.red().filter((result) => result.required && result.project === project.name);
    emit({ type: 'task-started', task, states });
    const outcome = await workOn(run, task);
    if (outcome.kind === 'stopped') return { stopped: outcome.why, fellShort: true };
    if (outcome.kind === 'superseded')
      emit({ type: 'notice', text: `  The backlog has changed meanwhile, so ${task.id} is left as it is for now` });
    else taken++;
    fellShort ||= outcome.kind === 'failed' || outcome.kind === 'blocked';
    if (outcome.kind === 'landed') failuresInARow = 0;
    if (outcome.kind === 'landed' && task.story) checked.delete(task.story.id);
    if (outcome.kind === 'failed') failuresInARow++;
    if (outcome.kind === 'failed' && red.length > 0) {
      const layers = red.map(gateName).join(', ');
      return {
        stopped: `${layers} was red before ${task.id}, which did not turn it green, and no task can land until it is.\nFix it, or give that layer \`required: false\` in ralph.config.ts.`,
        fellShort,
      };
    }
  }
}

import { checkTip, redBefore, runOnTip } from './gates/baseline.js';
import { gateRejection } from './gates/candidate.js';
import { mustPassAtEnd, planEndChecks } from './gates/end.js';
import { gateName } from './gates/layer.js';
import { allLayers, commandOf, planChecks } from './gates/plan.js';
import type { GateResult } from './events.js';
import { tipOf } from './land.js';
import { refreshDelta } from './models/refresh.js';
import { freshProgress, progressOf, restart } from './progress.js';
import { repairJob } from './prompt/repair.js';
import type { Run } from './run.js';
import { stoppedByUser, wishOf } from './steering/obey.js';
import { workOn } from './task.js';

/** Runs the `end` layers on a finished backlog, has a failure repaired, and refreshes the delta. Returns why the run fails, if it does. */
export async function runEndLayers(run: Run): Promise<string | undefined> {
  const { journal, project, baseline, emit } = run;
  const since = journal.endOwedSince(project.name);
  if (!since) return undefined;
  const tip = await tipOf(run);
  const graph = baseline.tip === tip ? baseline.survey.graph : run.workspace.graph;
  const hasAny =
    allLayers(run).some(({ when }) => when === 'end') && planChecks(run, graph, [...graph.keys()], ['end']).length > 0;
  const failures = hasAny ? await check(run, since, tip) : [];
  if (failures.length > 0) {
    const job = repairJob(failures, since, tip);
    const { stage } = progressOf(run, job);
    const isNew = journal.progress(project.name, job.id)?.fingerprint !== freshProgress(job).fingerprint;
    if (isNew || (run.options.retryFailed && (stage === 'failed' || stage === 'blocked'))) {
      restart(run, job, 'repair', {
        ...freshProgress(job),
        rejections: [gateRejection(failures.map(({ result }) => result))],
      });
    }
    const names = failures.map(({ result }) => gateName(result)).join(', ');
    if (wishOf(run) === 'stop') return `${names} fails. ${stoppedByUser}`;
    emit({ type: 'task-started', task: job, states: [] });
    const outcome = await workOn(run, job);
    if (outcome.kind === 'stopped') return `${names} fails. ${outcome.why}`;
    if (outcome.kind !== 'landed')
      return `Every task is done, but ${names} fails, and no repair landed. Fix it, or try again with --retryFailed.`;
    emit({
      type: 'checked',
      purpose: 'end',
      results: [...baseline.results.values()].filter((result) =>
        failures.some((failure) => failure.result.layer === result.layer),
      ),
    });
  }
  await refreshDelta(run);
  journal.write('end layers passed', { end: { project: project.name, since: null } });
  return undefined;
}

async function check(run: Run, since: string, tip: string): Promise<{ result: GateResult; command: string }[]> {
  await checkTip(run, tip);
  const { graph } = run.baseline.survey;
  const checks = await planEndChecks(run, graph, since, tip);
  if (checks.length > 0) run.emit({ type: 'notice', text: 'The backlog is finished. Running the end layers' });
  const results = await runOnTip(run, tip, checks, 'end');
  const failures = results.filter(({ status }) => status === 'failed');
  const excused = await redBefore(
    run,
    since,
    failures.filter((failure) => !mustPassAtEnd(run, graph, failure)),
    checks,
  );
  const final = results.map((result): GateResult =>
    excused.includes(result) ? { ...result, status: 'red-before' } : result,
  );
  for (const result of final) if (result.status === 'red-before') run.baseline.results.set(gateName(result), result);
  run.emit({ type: 'checked', purpose: 'end', results: final });
  return checks.flatMap(({ layer, projects }) =>
    final
      .filter(
        (result) => result.status === 'failed' && result.layer === layer.name && projects.includes(result.project),
      )
      .map((result) => ({ result, command: commandOf({ layer, projects: [result.project] }) })),
  );
}

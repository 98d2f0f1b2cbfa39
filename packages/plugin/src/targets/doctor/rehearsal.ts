import { posix } from 'node:path';
import type { Listed } from '#calls';
import { describeFailures, failingTests, gateName, type GateResult, quarantineLine, type Task, testName } from '#core';
import { noteByproducts, runRound, surveyTip } from '#gates';
import { hasHook, type Repository, untrackedFiles } from '#git';
import { Inputs } from '#inputs';
import { type BuildSession, checkMessages, openWorkers, type Plan, startingTree, withLease, type Worker } from '#loop';
import { excerpt, succeeded, whyItEnded } from '#process';
import { limitsFor, type LoopEvent, planChecks } from '#project';
import type { Findings } from '#report';
import { abandonedClaims, Journal, stateOf } from '#state';
import { prepareTip, warnOfConfinement } from '#worktrees';
import { startAgents } from './agents.js';

export type Start = Pick<Plan, 'repository' | 'branch' | 'uncommitted'>;

/** Sets up the build's own worktrees, which it then finds ready, and runs every gate on the files that it would start from. */
export async function rehearse(
  asked: BuildSession,
  findings: Findings,
  start: Start,
  { plan, first, unstarted }: { plan?: Plan; first?: Task; unstarted: Set<Listed> },
): Promise<void> {
  const { repository, branch } = start;
  const { project } = asked;
  const landing = halfLanded(repository, project.name);
  if (landing) {
    const text = `A run of ${landing} is landing a commit, or was killed while it did. Its build must finish that first.`;
    return findings.add('worktree', 'failed', text);
  }
  const emit = (event: LoopEvent): void => {
    if (event.type === 'warning') findings.add('worktree', 'warning', event.text);
    else if (event.type === 'notice') asked.emit(event);
    else if (event.type === 'gate-started') asked.emit({ type: 'notice', text: `Running ${event.layer}` });
  };
  const session = { ...asked, emit };
  await withLease(session, repository, { workers: 1 }, async (lease) => {
    lease.watchProcesses();
    const inputs = await Inputs.open(repository, project);
    const [worker] = await openWorkers(session, lease, { options: {}, inputs }, branch.name);
    const tree = await startingTree(start);
    await prepareTip(worker.gateSite, branch.start, tree, tree);
    // It has fewer of the copied files, and may lack one that the install needs.
    if (await findings.check('worktree', () => prepareTip(worker.agentSite, branch.start, tree, tree))) {
      findings.add('worktree', 'passed', "The agent's and the gates' worktrees are set up.");
      await startAgents(worker, findings, unstarted);
    }
    if (plan) await findings.check('git', () => checkMessages(session, plan));
    await runGates(worker, findings, { head: branch.start, tree }, first);
    await tryPreCommitHook(worker, findings, branch.start, tree);
  });
}

/** Taking the lease would finish such a landing, in the user's checkout. */
function halfLanded(repository: Repository, own: string): string | undefined {
  return [own, ...abandonedClaims(repository, own)].find((name) => new Journal(stateOf(repository, name)).landing);
}

async function runGates(
  worker: Worker,
  findings: Findings,
  { head, tree }: { head: string; tree: string },
  first?: Task,
): Promise<void> {
  worker.baseline.survey = await surveyTip(worker, head);
  const { graph, graphFile } = worker.baseline.survey;
  const checks = planChecks(worker, graph, [], ['task', 'end']);
  const planned = planChecks(worker, worker.workspace.graph, [], ['task', 'end']).map(({ layer }) => layer.name);
  for (const name of planned.filter((one) => !checks.some(({ layer }) => layer.name === one))) {
    const text = `${worker.project.name} has the target ${name} only in your checkout. Commit the files that define it.`;
    findings.add('gates', 'failed', text);
  }
  const round = {
    contents: { head, tree, tip: tree },
    checks,
    label: 'doctor',
    useCache: true,
    graphFile,
    endsRound: () => false,
  };
  const results = await runRound(worker, round);
  if ('failure' in results)
    return findings.add('gates', 'failed', `${results.failure}\nMend that command, or change it in ralph.config.ts.`);
  for (const result of results) {
    const { status, cached, durationMs, required } = result;
    const name = gateName(result);
    if (status === 'passed')
      findings.add(
        'gates',
        status,
        `${name} passes, ${cached ? 'from the cache' : `in ${Math.ceil(durationMs / 1000)} s`}.`,
      );
    else if (status === 'flaky')
      findings.add(
        'gates',
        'warning',
        `${name} passed only on its second run. Mend it, or it may cost attempts. Log: ${result.log}`,
      );
    // A bootstrap task is there to make it pass.
    else findings.add('gates', required && !first?.bootstrap ? 'failed' : 'warning', await explainRed(worker, result));
  }
  await noteByproducts(worker, results);
}

/** A hook that cannot work in the sandbox would spend every attempt. It may also just mind that nothing is staged. */
async function tryPreCommitHook(worker: Worker, findings: Findings, head: string, tree: string): Promise<void> {
  const { gateSite: site } = worker;
  if (!hasHook(worker.gitHooks, 'pre-commit')) return;
  await prepareTip(site, head, tree, tree);
  const finished = await site.worktree.runHook(
    'pre-commit',
    { args: [] },
    { ...limitsFor(worker, 'commit'), ...site.place },
  );
  worker.signal.throwIfAborted();
  if (succeeded(finished)) return findings.add('git', 'passed', "The pre-commit hook passes in the gates' worktree.");
  const output = excerpt(finished.output, 1200).replace(/^/gm, '  ');
  findings.add(
    'git',
    'warning',
    `The pre-commit hook ${whyItEnded(finished)} in the gates' worktree, before any agent has worked. Mend it, or it may refuse every task.\n${output}`,
  );
  await warnOfConfinement(worker, site, finished.output, tree);
}

async function explainRed({ repository, project, gateSite }: Worker, result: GateResult): Promise<string> {
  const dotEnvs = await untrackedFiles(repository, [...new Set(['.env*', posix.join(project.root, '.env*')])]);
  const [missing] = dotEnvs.filter((path) => !gateSite.copies.includes(path));
  const tests = failingTests(result);
  return [
    `${gateName(result)} fails in a fresh worktree, before any agent has worked. Log: ${result.log}`,
    (describeFailures(tests) || excerpt(result.output ?? '', 1200)).replace(/^/gm, '  '),
    `If it fails in your checkout too, mend it, or in ralph.config.ts set ${tests.length > 0 ? quarantineLine(tests.map(testName)) : 'verify without it'}.`,
    'If it passes there, the worktree lacks something. Commit that, or name it in worktree.copy, worktree.setup or services.',
    ...(missing ? [`It does not get your ${missing}. To change that, set worktree: { copy: ['${missing}'] }.`] : []),
  ].join('\n');
}

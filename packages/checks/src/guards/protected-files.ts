import { relative } from 'node:path';
import { isInstructionFile } from '#agents';
import { defineGates, verifiedTasks } from '#gates';
import { pathsOf } from '#git';
import { compareProtectedFiles, isTestFile, type Original, type Weakening } from '#guards';
import { attemptChange, type Diff, mayChange } from '#inputs';
import { type Check, type CheckContext, type Evidence, passedUnlessContested } from '#loop';

/** What the attempt did to tests and to the gates' definitions, beyond what its task allows. */
export const protectedFiles = { phase: 'diff', run: findWeakenings } satisfies Check;

async function findWeakenings(diff: Diff, context: CheckContext): Promise<Evidence> {
  const { job, changes } = diff;
  const isAllowed = mayChange(context, job);
  const gates = defineGates(context, job, context.baseline.survey.graph);
  const findings = await compareProtectedFiles({
    ...attemptChange(context.repository, diff),
    task: [job.title, job.description, ...job.criteria].join('\n'),
    gates: { ...gates, commands: [...gates.commands, ...(await otherTasksChecks(context, diff))] },
  });
  const weakenings = [...findings.weakenings, ...changedHooks(context, diff), ...changedAgentSettings(diff)].filter(
    ({ path }) => !isAllowed(path),
  );
  const movedFrom = new Map(changes.map(({ before, after }) => [after?.path, before?.path]));
  const allowed = findings.originals.filter(({ path }) => isAllowed(path) || isAllowed(movedFrom.get(path) ?? path));
  // A test that may change may need the new fixtures beside it.
  const isNeeded = (original: Original): boolean =>
    allowed.length > 0 && original.restore === 'absence' && isTestFile(original.path);
  const entries = new Map(changes.map(({ before }) => [before?.path, before]));
  const originals = findings.originals
    .filter((original) => !allowed.includes(original) && !isNeeded(original))
    .map((original) => ({
      path: original.path,
      content:
        original.restore === 'text'
          ? Buffer.from(original.text)
          : original.restore === 'file'
            ? entries.get(original.path)
            : undefined,
    }));
  // The check may be there to run what the task adds, so that stays.
  const changed = originals.filter(({ path }) => !findings.additions.includes(path));
  // A new test may in turn need what was added to an old helper, so the check gets a second try with stand-ins.
  const standIns = findings.standIns
    .filter(({ path }) => !movedFrom.get(path) || !isAllowed(path))
    .map(({ path, text }) => ({ path, content: Buffer.from(text) }));
  const others = changed.filter(({ path }) => !standIns.some((standIn) => standIn.path === path));
  const tries = standIns.length > 0 ? [changed, [...others, ...standIns]] : [changed];
  return {
    ...passedUnlessContested({ weakenings }),
    originals: {
      forLayers: originals,
      areForRunnersAlone: findings.areForRunnersAlone,
      forVerifications: changed.length > 0 ? tries : [],
    },
  };
}

/** With its check weakened, a later task would land unproven, and ralph-verify would miss a finished one's regression. */
async function otherTasksChecks(
  context: CheckContext,
  { job, work, changes }: Diff,
): Promise<{ command: string; cwd: string }[]> {
  // A file that is new can have been part of no check.
  const paths = pathsOf(changes.filter(({ before }) => before));
  const tasks = await verifiedTasks(context, work.base, { graph: context.baseline.survey.graph, paths });
  const commands = tasks
    .filter(({ project, task }) => task.status !== 'skipped' && (project !== context.project || task.id !== job.id))
    .map(({ task }) => task.verification.command);
  return [...new Set(commands)].map((command) => ({ command, cwd: '.' }));
}

/** A CLI gets the variables that its settings name, and runs their hooks and servers, in the user's own sessions too. */
function changedAgentSettings({ changes }: Diff): Weakening[] {
  const isSettings = (path: string): boolean =>
    isInstructionFile(path) && /\.(jsonc?|toml)$/i.test(path) && !path.includes('/skills/');
  return changes.flatMap(({ after }) =>
    after && isSettings(after.path)
      ? [{ path: after.path, reason: 'says what an agent is given and runs, and was changed' }]
      : [],
  );
}

/** Hooks that are kept in the repository judge every later commit. */
function changedHooks(context: CheckContext, { changes }: Diff): Weakening[] {
  const folder = relative(context.repository.workspaceRoot, context.gitHooks).replaceAll('\\', '/').replace(/\/_$/, '');
  const isHook = (path: string): boolean => path.startsWith(`${folder}/`) || /(^|\/)\.husky\/[\w-]+$/.test(path);
  return changes.flatMap(({ before }) =>
    before && isHook(before.path) ? [{ path: before.path, reason: 'is a git hook, and was changed or removed' }] : [],
  );
}

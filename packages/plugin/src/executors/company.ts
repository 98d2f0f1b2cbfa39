import { setTimeout as sleep } from 'node:timers/promises';
import type { ExecutorContext, Task } from '@nx/devkit';
import { Company, locateProject, Roll, type Session } from '#loop';
import { ancestorWithout, ownIdentity } from '#process';

/** Runs a build among the others of the same Nx command, unless one of those has begun it already. */
export async function inCompany(
  session: Session,
  context: ExecutorContext,
  build: (company?: Company) => Promise<boolean>,
): Promise<boolean> {
  const { project, signal, emit } = session;
  const tasks = buildTasks(session, context).filter(({ target }) => target.project !== project.name);
  if (tasks.length === 0) return build();
  const company = companyOf(session, context, tasks);
  if (!company.roll.enter(project.name)) {
    emit({
      type: 'notice',
      text: `The build of ${project.name} was needed earlier, and its output is in the task that needed it`,
    });
    const member = (): { state: string; ok?: boolean } | undefined => company.roll.members().get(project.name);
    while (member()?.state !== 'ended') await sleep(200, undefined, { signal });
    return member()?.ok === true;
  }
  let ok = false;
  try {
    return (ok = await build(company));
  } finally {
    company.update({ state: 'ended', ok, granted: undefined });
    await company.afterAdopted();
  }
}

/** Returns once every build of the same Nx command has ended. */
export async function awaitBuilds(session: Session, context: ExecutorContext): Promise<void> {
  const tasks = buildTasks(session, context);
  if (tasks.length > 0) await companyOf(session, context, tasks).afterAll();
}

function buildTasks({ workspace }: Session, { taskGraph }: ExecutorContext): Task[] {
  return Object.values(taskGraph?.tasks ?? {}).filter(
    ({ target: { project, target } }) => workspace.graph.get(project)?.targets[target]?.executor === 'nx-ralph:build',
  );
}

function companyOf(session: Session, context: ExecutorContext, tasks: Task[]): Company {
  const { workspace, config } = session;
  const byProject = new Map(tasks.map((task) => [task.target.project, task]));
  const fellows = [...byProject.keys()].map((name) =>
    locateProject(workspace.root, config, name, workspace.graph.get(name)?.root ?? '.'),
  );
  // Nx may put a shell and a second Node process between itself and an executor. Those have the task's variables too.
  const nx = ancestorWithout(`NX_TASK_HASH=${process.env.NX_TASK_HASH}`) ?? ownIdentity();
  return new Company(session, new Roll(workspace.root, nx), fellows, (name) =>
    runHere(byProject.get(name) as Task, context),
  );
}

async function runHere({ target, overrides }: Task, context: ExecutorContext): Promise<void> {
  const { runExecutor } = await import('@nx/devkit');
  const options = Object.entries(overrides as object).filter(([name]) => name !== '__overrides_unparsed__');
  const results = await runExecutor(target, Object.fromEntries(options), context);
  // Its own task reports the outcome when Nx gets to it.
  for await (const result of results) void result;
}

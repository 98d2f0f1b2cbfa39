import { pathsOf } from '#git';
import { type Diff, mayChange } from '#inputs';
import type { CheckContext } from '#loop';
import { pathsNamedIn } from '#worktrees';

// What `docker compose` reads unasked. A changed one can mount any folder of the machine.
const composeFile = /^(docker-)?compose(\.override)?\.ya?ml$/;

/** `services` run outside the sandbox, and before any reviewer has seen the work. So only a person can let their files change. */
export function servicesGuard(context: CheckContext, { job, changes }: Diff): string[] {
  const { services, sandbox } = context.project.settings;
  const commands = [services.up, services.down].join(' ');
  const named = pathsNamedIn(commands);
  const isAllowed = mayChange(context, job);
  const isRun = (path: string): boolean =>
    named.includes(path) || (/\bcompose\b/.test(commands) && composeFile.test(path));
  return pathsOf(sandbox ? changes : [])
    .filter((path) => isRun(path) && !isAllowed(path))
    .map(
      (path) =>
        `${path} is used by the services, which run outside the sandbox. Only a task with "mayChange": ${JSON.stringify([path])} may change it.`,
    );
}

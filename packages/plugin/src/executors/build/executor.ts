import type { ExecutorContext } from '@nx/devkit';
import { build, type BuildOptions, locateProject, type Project, type Session } from '#loop';
import { writeStatus } from '#report';
import { inSession } from '../session.js';

export interface ExecutorOptions extends Omit<BuildOptions, 'task' | 'branch'> {
  agent?: string;
  task?: string | number;
  branch?: string | number;
  __unparsed__?: string[];
}

export default function buildExecutor(
  { agent, task, branch, __unparsed__: args = [], ...rest }: ExecutorOptions,
  context: ExecutorContext,
): Promise<{ success: boolean }> {
  const options = { ...rest, task: asTyped('--task', task, args), branch: asTyped('--branch', branch, args) };
  return inSession(context, { agent }, (session, { folder }) => {
    const { name, backlog } = session.project;
    const emit: typeof session.emit = (event) => {
      session.emit(event);
      if (event.type === 'run-ended' && event.summary.states.length > 0)
        writeStatus(folder, name, { backlog, states: event.summary.states });
    };
    return build({ ...session, emit, fellows: fellowsOf(session, context) }, options);
  });
}

function fellowsOf({ workspace, config, project }: Session, { taskGraph }: ExecutorContext): Project[] {
  return Object.values(taskGraph?.tasks ?? {}).flatMap(({ target: { project: name, target } }) => {
    const node = workspace.graph.get(name);
    const isBuilt = name !== project.name && node?.targets[target]?.executor === 'nx-ralph:build';
    return isBuilt ? locateProject(workspace.root, config, name, node.root) : [];
  });
}

/** Nx reads `--task=1.10` as the number 1.1, which is another task's id. */
function asTyped(flag: string, value: string | number | undefined, args: string[]): string | undefined {
  if (typeof value !== 'number') return value;
  const words = args.flatMap((arg) => (arg.startsWith(`${flag}=`) ? [flag, arg.slice(flag.length + 1)] : arg));
  return words.find((word, index) => words[index - 1] === flag && Number(word) === value) ?? String(value);
}

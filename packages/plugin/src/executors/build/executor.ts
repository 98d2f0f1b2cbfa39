import type { ExecutorContext } from '@nx/devkit';
import { build, type BuildOptions, locateProject, type Project, type Session } from '#loop';
import { writeStatus } from '#report';
import { asTyped } from '../as-typed.js';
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
        writeStatus(folder, name, { ...event.summary, backlog });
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

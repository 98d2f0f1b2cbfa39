import type { ExecutorContext } from '@nx/devkit';
import { locateProject, type Session } from '#loop';
import type { Mask } from '#process';
import { servePages, type Watched } from '#report';
import { openWorkspace } from '#workspace';
import { maskFor } from '../config.js';

/** `ralph-status --serve`: every project that has Ralph's targets, whichever of them was named. */
export function serve(
  session: Session,
  { projectGraph }: ExecutorContext,
  port: number,
  print: (text: string) => void,
): Promise<void> {
  const { workspace, config, signal } = session;
  const projects = [...workspace.graph]
    .filter(([, { targets }]) => Object.values(targets).some(({ executor }) => executor?.startsWith('nx-ralph:')))
    .map(([name, { root: projectRoot }]): Watched => {
      // Each project has .env files of its own.
      let mask: Mask | undefined;
      const ownMask = (): Mask =>
        maskFor(config, name, openWorkspace({ root: workspace.root, projectRoot, projectGraph }).variables);
      return {
        name,
        scope: () => ({ workspace, config, project: locateProject(workspace.root, config, name, projectRoot) }),
        mask: (text) => (mask ??= ownMask())(text),
      };
    })
    .sort((a, b) => a.name.localeCompare(b.name));
  return servePages({ projects, first: session.project.name, port, signal, print });
}

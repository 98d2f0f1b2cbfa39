import { agentsOf, didYouMean, findConfigFile, loadConfig, type RalphConfig, RalphError, settingsFor } from '#config';
import { createMask, type Mask } from '#process';

/** With `onBadConfig`, a broken config is no end: the session gets the defaults. */
export async function readConfig(
  root: string,
  projects: string[],
  onBadConfig?: (error: RalphError) => void,
): Promise<RalphConfig> {
  try {
    const config = await loadConfig(root);
    checkProjectNames(config, projects, root);
    return config;
  } catch (error) {
    if (!onBadConfig || !(error instanceof RalphError)) throw error;
    onBadConfig(error);
    return {};
  }
}

function checkProjectNames(config: RalphConfig, known: string[], root: string): void {
  const unknown = Object.keys(config.projects ?? {}).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new RalphError(
    `${findConfigFile(root)}: projects names "${unknown}", which is no project of this workspace.${didYouMean(unknown, known) || ' `nx show projects` lists them.'}`,
  );
}

export function maskFor(config: RalphConfig, project: string, variables: Record<string, string | undefined>[]): Mask {
  const all = [project, ...Object.keys(config.projects ?? {})].map((name) => settingsFor(config, name));
  return createMask(
    ...variables,
    ...all.flatMap((settings) => [...agentsOf(settings), ...(settings.verify ?? [])].map(({ env }) => env)),
    ...all.map(({ qa }) => qa?.env ?? {}),
  );
}

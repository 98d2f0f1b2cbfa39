import { createHash } from 'node:crypto';
import { layersOf } from '#project';
import type { GreenTip } from '#state';
import type { GateContext } from './context.js';

/** Notes for later runs whether the project's gates pass on the tip. */
export function rememberTip(context: GateContext): void {
  const { baseline, project } = context;
  const { tip: commit, gatesChangeSetup } = baseline;
  const isGreen = commit !== undefined && baseline.red().length === 0;
  const tip = isGreen
    ? { commit, key: keyOf(context), byproducts: [...baseline.byproducts], gatesChangeSetup }
    : undefined;
  baseline.store.setGreenTip(project.name, tip);
}

/** Where an earlier run has seen them pass. Services must be seen to start, and live QA needs what the gates write. */
export function recallTip(context: GateContext): GreenTip | undefined {
  const { name, settings } = context.project;
  const stored = settings.services.up || settings.qa ? undefined : context.baseline.store.greenTip(name);
  return stored?.key === keyOf(context) ? stored : undefined;
}

/** After a failed gate. The machine may have changed since an earlier run, so the next attempt begins with a real check. */
export function doubtRecalledTip(context: GateContext): void {
  const { baseline, project } = context;
  if (!baseline.isRecalled) return;
  baseline.tip = undefined;
  baseline.store.setGreenTip(project.name, undefined);
}

function keyOf({ project: { settings, backlogGates }, gateSite }: GateContext): string {
  const { env, sandbox, worktree, quarantine } = settings;
  const variables = Object.entries(gateSite.place.env).filter(([name]) => !name.startsWith('NX_'));
  const parts = [
    layersOf(settings),
    backlogGates,
    env,
    sandbox,
    worktree,
    quarantine,
    variables.sort(),
    process.version,
  ];
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

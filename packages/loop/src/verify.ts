import { checkRunnable } from '#backlog';
import { RalphError } from '#config';
import type { GateResult } from './events.js';
import { runLayer } from './gates/layer.js';
import { ownCheck, planChecks, withGatesOf } from './gates/plan.js';
import { withServices } from './gates/services.js';
import { backlogInCheckout } from './inputs.js';
import { checkRequirements, contextInCheckout } from './models/context.js';
import { verifyModels } from './models/verify.js';
import type { Session } from './run.js';
import { checkLayers } from './start/preflight.js';

/** `ralph-verify`: the project's layers in order, then the spec check and the checks of its finished tasks, on the user's own files. */
export async function verify(asked: Session): Promise<boolean> {
  const { workspace, project, emit } = asked;
  emit({ type: 'verify-started' });
  const backlog = project.backlogCandidates.length > 0 ? backlogInCheckout(workspace.root, project) : undefined;
  const session = withGatesOf(backlog, asked);
  if (backlog) checkRunnable(backlog);
  const context = await contextInCheckout(workspace.root, project);
  if (backlog) checkRequirements(backlog, context);
  checkLayers(session, undefined);
  const finished = (backlog?.tasks ?? []).filter(({ status }) => status === 'done');
  const layers = planChecks(session, workspace.graph, [], ['task', 'end']);
  const ownChecks = finished.flatMap((task) => ownCheck(session, task));
  const place = workspace.here();
  const blocks = ({ status, required }: GateResult): boolean => status === 'failed' && required;
  const results = await withServices(session, place, async () => {
    const soFar: GateResult[] = [];
    const options = { place, label: 'verify', useCache: true };
    for (const layer of layers) if (!soFar.some(blocks)) soFar.push(...(await runLayer(session, layer, options)));
    if (soFar.some(blocks)) return soFar;
    soFar.push(...(await verifyModels(session, context, finished)));
    for (const check of ownChecks) soFar.push(...(await runLayer(session, check, options)));
    return soFar;
  });
  if ('failure' in results) throw new RalphError(results.failure);
  const ok = !results.some(blocks) && results.some(({ status }) => status !== 'failed');
  emit({ type: 'verify-ended', ok, results });
  return ok;
}

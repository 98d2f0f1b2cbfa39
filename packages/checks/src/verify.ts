import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkRunnable } from '#backlog';
import { RalphError, writeWhole } from '#config';
import { declaredIn, type GateResult } from '#core';
import { batchesOf, checkLayers, checkLayerTargets, runLayers, startServices, withServices } from '#gates';
import { acquireLock } from '#git';
import { backlogInCheckout, checkRequirements, contextInCheckout } from '#inputs';
import { type LayerCheck, ownCheck, planChecks, type Session, withGatesOf } from '#project';
import type { Place } from '#workspace';
import { verifyModels } from './spec/verify.js';

// Set for the checks, since one may start another project's verification, which must not wait for this one.
const holdsLock = 'NX_RALPH_VERIFYING';

/**
 * `ralph-verify`: the project's layers in order, then the spec check and the checks of its finished tasks, on the user's own files.
 * The verifications of one Nx command may have a `shared` folder, so that none repeats what another has run.
 */
export async function verify(asked: Session, shared?: string): Promise<boolean> {
  const { workspace, project, emit } = asked;
  emit({ type: 'verify-started' });
  const backlog = project.backlogCandidates.length > 0 ? backlogInCheckout(workspace.root, project) : undefined;
  const session = withGatesOf(backlog, asked);
  if (backlog) checkRunnable(backlog);
  const context = await contextInCheckout(workspace.root, project);
  if (backlog) checkRequirements(backlog, context);
  const layers = planChecks(session, workspace.graph, [], ['task', 'end']);
  if (!backlog && layers.length === 0) {
    checkLayerTargets(session);
    emit({
      type: 'verify-skipped',
      reason: `${project.name} has no backlog and no gate, so nothing was checked.`,
    });
    return true;
  }
  checkLayers(session, undefined);
  const finished = (backlog?.tasks ?? []).filter(({ status }) => status === 'done');
  const ownChecks = finished.flatMap((task) => ownCheck(session, task));
  // Here each target is a start of Nx, so a list of targets alone may as well end at its first failure.
  const batches = batchesOf(layers).flatMap((batch) =>
    batch.every(({ layer }) => layer.target) ? batch.map((check) => [check]) : [batch],
  );
  const blocks = ({ status, required }: GateResult): boolean => status === 'failed' && required;
  const runChecks = async (): Promise<GateResult[]> => {
    const soFar: GateResult[] = [];
    const options = { place: placeOfChecks(session, shared), label: 'verify', useCache: false };
    for (const [index, batch] of batches.entries()) {
      if (soFar.some(blocks)) break;
      const useCache =
        shared !== undefined &&
        batch.every(({ layer }) => layer.cache !== false && Object.keys(layer.env).length === 0);
      const run = (): Promise<GateResult[]> => runLayers(session, batch, { ...options, useCache });
      soFar.push(...(await (shared ? onceForAll(session, shared, batches.slice(0, index + 1).flat(), run) : run())));
    }
    if (soFar.some(blocks)) return soFar;
    soFar.push(...(await verifyModels(session, context, finished)));
    for (const check of ownChecks) soFar.push(...(await runLayers(session, [check], options)));
    return soFar;
  };
  const results = await oneAtATime(session, () => withServices(startServices(session, workspace.here()), runChecks));
  if ('failure' in results) throw new RalphError(results.failure);
  const ok = !results.some(blocks) && results.some(({ status }) => status !== 'failed');
  emit({ type: 'verify-ended', ok, results });
  return ok;
}

/** The checks get the variables that gates get, since the cache key of `ralph-verify` holds no others. */
function placeOfChecks({ workspace, project }: Session, shared: string | undefined): Place {
  const place = workspace.here(['NX_*', ...project.settings.env, ...declaredIn(workspace.graph)]);
  // This run is a miss for a change that a target's own hash may lack, so Nx gets no cache from before the command.
  const cache = shared && { ...workspace.nxApart(join(shared, 'nx')), NX_SKIP_NX_CACHE: undefined };
  return { ...place, env: { ...place.env, ...cache, [holdsLock]: 'true' } };
}

/** Commands run in the workspace root, so the same ones in the same order pass for every project or for none. */
async function onceForAll(
  { project, emit }: Session,
  shared: string,
  upToIt: LayerCheck[],
  run: () => Promise<GateResult[]>,
): Promise<GateResult[]> {
  const layers = upToIt.map(({ layer }) => layer);
  const { env, services, quarantine } = project.settings;
  if (services.up || layers.some(({ target, cache }) => target !== undefined || cache === false)) return run();
  const file = join(
    shared,
    createHash('sha256')
      .update(JSON.stringify([layers, env, quarantine]))
      .digest('hex'),
  );
  const earlier = existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as GateResult[]) : [];
  if (earlier.length > 0 && earlier.every(({ status }) => status === 'passed')) {
    const results = earlier.map((result) => ({ ...result, project: project.name, cached: true }));
    for (const result of results) emit({ type: 'gate-ran', results: [result] });
    return results;
  }
  const results = await run();
  writeWhole(file, JSON.stringify(results));
  return results;
}

/** Verifications share the checkout and its services, so one would rebuild a library while another's tests read it. */
async function oneAtATime<T>({ workspace, project, signal, emit }: Session, work: () => Promise<T>): Promise<T> {
  if (workspace.here().env[holdsLock]) return work();
  const onWait = (other: string): void => emit({ type: 'notice', text: `Waiting for the verification of ${other}` });
  const folder = join(workspace.root, '.nx-ralph', '.cache', 'verify');
  const lock = await acquireLock(folder, project.name, signal, onWait, 'ralph-verify');
  try {
    return await work();
  } finally {
    lock.release();
  }
}

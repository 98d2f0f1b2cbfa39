import type { GateResult } from '#core';
import { checkOf, type LayerCheck, type Session } from '#project';
import { kindOfCheck } from './kinds.js';
import { type RerunOptions, Reruns } from './reruns.js';
import type { GateRun } from './run-once.js';
import { runTogether } from './together.js';

export interface LayerOptions extends RerunOptions {
  /** On which files the layers run, where those are not the ones that are being judged. */
  caption?: string;
  /** A failure that makes the layers pointless which it has blocked. */
  endsRound?: (failure: GateResult) => boolean;
  /** The layers have just failed on the same files, so this run decides. */
  isRerun?: boolean;
}

export async function runLayers(session: Session, batch: LayerCheck[], options: LayerOptions): Promise<GateResult[]> {
  return settle(session, batch, await runTogether(session, batch, options), options);
}

/** The results of a batch that has run once. What may have failed by chance gets further runs. */
export async function settle(
  session: Session,
  batch: LayerCheck[],
  first: GateRun[],
  options: LayerOptions,
): Promise<GateResult[]> {
  const isLost = first.some(({ result, doubt }) => !doubt && isFinal(batch, result) && options.endsRound?.(result));
  const results: GateResult[] = [];
  for (const check of batch) {
    const own = first.filter(({ result, doubt }) => checkOf([check], result) && !(isLost && doubt === 'blocked'));
    const reruns = new Reruns(session, { check, batch, first }, options);
    const isSteady = isCompilerOrLinter(check) && own.every(({ result }) => !result.tests);
    const settled = isSteady || options.isRerun ? reruns.none(own) : await reruns.settle(own);
    if (settled.length > 0) session.emit({ type: 'gate-ran', results: settled, caption: options.caption });
    results.push(...settled);
  }
  return results;
}

/** Such a program says the same every time. */
function isCompilerOrLinter(check: LayerCheck): boolean {
  return !check.expected && ['static', 'build'].includes(kindOfCheck(check));
}

function isFinal(batch: LayerCheck[], result: GateResult): boolean {
  const check = checkOf(batch, result);
  return result.status === 'failed' && !result.tests && check !== undefined && isCompilerOrLinter(check);
}

import { type FinalProof, type Job, ownJob, repairId } from '#core';
import { render } from '#inputs';

/** The commit that failed is part of its text, so a repair that failed starts anew once someone has committed. */
export function repairJob({ commit, failures = [], brokenBy }: FinalProof, since: string): Job {
  const layers = [...new Set(failures.map(({ layer }) => layer))].join(', ');
  const culprit = brokenBy ? `${failures[0]?.layer} passed until \`git show ${brokenBy.slice(0, 12)}\`. ` : '';
  return ownJob({
    id: repairId,
    title: `Repair ${layers}`,
    description: render('repair', { layers, range: `${since.slice(0, 12)}..${commit.slice(0, 12)}`, culprit }),
    criteria: failures.map(({ command }) => `\`${command}\` passes.`),
    repairsSince: since,
  });
}

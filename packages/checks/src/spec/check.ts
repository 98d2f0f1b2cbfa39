import { RalphError } from '#config';
import { gateRejection, type GateResult } from '#core';
import { type Context, emptySpec, explain, newDrift, type Spec, unmet, type Verdict, withRequiredModels } from '#delta';
import { checkRequirements, contextAt, modelsSection, requirementsOf } from '#inputs';
import { type Candidate, type Check, type CheckContext, passedUnless } from '#loop';
import { allProjects, type Project } from '#project';
import { compareAt } from './compare.js';
import { refreshedDelta } from './refresh.js';
import { asGate } from './result.js';

/** How each project's models stood on the last tip that was asked about. */
type Known = Map<string, { tip: string; verdicts: Verdict[] }>;

export function specCheck(): Check & { phase: 'commit' } {
  const known: Known = new Map();
  return {
    phase: 'commit',
    async run(candidate, context) {
      const gates = await runSpecGates(context, candidate, known);
      const drift = gates.filter(({ status }) => status === 'failed');
      const shows = { specCheck: gates.some(({ project }) => project === context.project.name) };
      return { ...passedUnless(drift.length > 0 ? gateRejection(drift) : undefined), gates, shows };
    },
    validate: async (inputs, backlog, commit) => {
      await inputs.checkSpecs(commit);
      checkRequirements(backlog, await contextAt(inputs, inputs.project, commit));
    },
    instruct: async ({ inputs, project, commit }, job) => ({
      models: modelsSection(job, await contextAt(inputs, project, commit)),
    }),
    onFinished: refreshedDelta,
  };
}

/** The validator as a gate: the task's `field_requirements`, and no new drift in any project that the change affects. */
async function runSpecGates(context: CheckContext, candidate: Candidate, known: Known): Promise<GateResult[]> {
  const { job, tip, commit, survey, label } = candidate;
  const others = allProjects(context).filter(
    ({ name, settings }) => name !== context.project.name && (survey.affected.includes(name) || settings.models),
  );
  const results: GateResult[] = [];
  for (const project of [context.project, ...others]) {
    const requirements = project === context.project ? requirementsOf(job) : [];
    const specFile = await contextOf(context, project, tip);
    if (!specFile?.models.length && requirements.length === 0) continue;
    const spec = withRequiredModels(specFile ?? emptySpec, requirements);
    const check = async (): Promise<string[]> => {
      const after = await compareAt(context, project, spec, { commit, tip, graph: survey.graph });
      const lacking = requirements.flatMap((requirement) => unmet(spec, after, requirement));
      const specified = after.slice(0, specFile?.models.length ?? 0);
      // As with a red project, the earlier state is looked at only when something is wrong now.
      const before = specified.every(({ status }) => status === 'match')
        ? []
        : await verdictsOfTip(context, project, specFile ?? emptySpec, { tip, known });
      const renames =
        project === context.project ? after.filter((verdict) => isWarnedRename(spec, verdict, before)) : [];
      for (const text of renames.flatMap((verdict) => explain(verdict).slice(0, 1)))
        context.emit({ type: 'warning', text });
      return [...lacking, ...newDrift(spec, before, specified, requirements)];
    };
    results.push(await asGate(context, project.name, label, check));
  }
  return results;
}

async function verdictsOfTip(
  context: CheckContext,
  project: Project,
  spec: Spec,
  { tip, known }: { tip: string; known: Known },
): Promise<Verdict[]> {
  const last = known.get(project.name);
  const verdicts =
    last?.tip === tip
      ? last.verdicts
      : await compareAt(context, project, spec, { commit: tip, tip, graph: context.baseline.survey.graph });
  known.set(project.name, { tip, verdicts });
  return verdicts;
}

/** Another project's broken file is no reason to stop this project's run. */
async function contextOf(context: CheckContext, project: Project, tip: string): Promise<Context | undefined> {
  try {
    return await contextAt(context.inputs, project, tip);
  } catch (error) {
    if (project === context.project || !(error instanceof RalphError)) throw error;
    context.emit({ type: 'warning', text: `The models of ${project.name} are not checked. ${error.message}` });
    return undefined;
  }
}

function isWarnedRename({ enforcement }: Spec, verdict: Verdict, before: Verdict[]): boolean {
  const isRename = (one: Verdict | undefined): boolean =>
    one !== undefined && 'code' in one && 'rename' in one && one.rename !== undefined;
  return (
    enforcement === 'warn' && isRename(verdict) && !isRename(before.find(({ spec }) => spec.name === verdict.spec.name))
  );
}

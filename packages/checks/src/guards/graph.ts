import { posix } from 'node:path';
import type { Graph, ProjectNode, Target } from '#core';
import { defineGates, type Survey } from '#gates';
import { mentions, pathsOf } from '#git';
import { currentName, extendsCommand, type Weakening } from '#guards';
import { mayChange } from '#inputs';
import { type Candidate, type Check, type CheckContext, passedUnlessContested } from '#loop';

/** What the attempt has taken out of Nx's sight, or has gained through it. */
export const projectGraph = {
  phase: 'commit',
  run: async (candidate, context) => passedUnlessContested({ weakenings: await compareGraphs(context, candidate) }),
} satisfies Check;

async function compareGraphs(
  context: CheckContext,
  { job, work, changes, survey: after }: Candidate,
): Promise<Weakening[]> {
  const before = context.baseline.survey;
  if (before.graph === after.graph) return [];
  const weakenings = await graphWeakenings({
    before,
    after,
    gateTargets: defineGates(context, job, before.graph).targets,
    paths: pathsOf(changes),
    imports: (root, name) =>
      mentions(
        context.repository,
        work.commit,
        root,
        ['from ', 'import ', 'import(', 'require('].flatMap((word) =>
          ["'", '"'].flatMap((quote) => [`${word}${quote}${name}${quote}`, `${word}${quote}${name}/`]),
        ),
      ),
  });
  const { place, placeAsUser } = context.gateSite;
  // Once it has landed, every agent and gate gets such a variable.
  const isWithheld = (name: string): boolean => name in placeAsUser.env && !(name in place.env);
  const gained = [...after.graph.values()].flatMap(({ root, variables = [] }) =>
    variables.filter(isWithheld).map((name) => ({
      path: causeOf(root, pathsOf(changes)),
      reason: `declares ${name} as an Nx input, which hands that variable of the user's shell to agents and gates`,
    })),
  );
  const isAllowed = mayChange(context, job);
  return [...weakenings, ...gained].filter(({ path }) => !isAllowed(path));
}

interface GraphChange {
  before: Survey;
  after: Survey;
  gateTargets: string[];
  paths: string[];
  /** Whether the project's files still import a package. */
  imports: (root: string, packageName: string) => Promise<boolean>;
}

/** What Nx no longer sees or runs, by whatever file that came about. */
async function graphWeakenings({ before, after, gateTargets, paths, imports }: GraphChange): Promise<Weakening[]> {
  const weakenings: Weakening[] = [];
  const successor = (name: string): string | undefined =>
    after.graph.has(name) ? name : [...after.graph].find(([, { root }]) => root === before.graph.get(name)?.root)?.[0];
  for (const [name, node] of before.graph) {
    const now = after.graph.get(successor(name) ?? '');
    const reasons = now ? targetLosses(name, node, now, gateTargets) : [`makes Nx lose the project ${name}`];
    for (const { project, implicit } of node.dependencies) {
      const dependency = successor(project);
      if (!now || !dependency || reaches(after.graph, now, dependency)) continue;
      // An edge that came from an import goes when the import goes, and that is ordinary work.
      const packageName = before.graph.get(project)?.packageName;
      if (implicit || (packageName && (await imports(now.root, packageName))))
        reasons.push(`drops the dependency of ${name} on ${project} from Nx's graph`);
    }
    weakenings.push(...reasons.map((reason) => ({ path: causeOf(node.root, paths), reason })));
  }
  const wasHidden = new Set(before.hidden);
  const rules = paths.filter((path) => /(^|\/)\.(git|nx)ignore$/.test(path));
  const [hidden] = after.hidden.filter((path) => !wasHidden.has(path));
  return hidden && rules[0]
    ? [...weakenings, { path: rules[0], reason: `hides the tracked file ${hidden} from Nx` }]
    : weakenings;
}

function targetLosses(name: string, before: ProjectNode, after: ProjectNode, gateTargets: string[]): string[] {
  return gateTargets.flatMap((target) => {
    const [old, now] = [before.targets[target], after.targets[target]];
    if (!old) return [];
    if (!now) return [`removes the target ${name}:${target}`];
    if (now.nonAtomized !== old.nonAtomized) return [`changes which target stands for ${name}:${target}`];
    const moved = ({ command, cwd }: Target['commands'][number]): string =>
      before.root === after.root || cwd === before.root ? command : command.replaceAll(before.root, after.root);
    const lost = old.commands.find(
      (command) => !now.commands.some((kept) => extendsCommand(moved(command), kept.command)),
    );
    if (lost) return [`changes the command of ${name}:${target}, which was \`${lost.command}\``];
    return old.commands.length === 0 && currentName(old.executor ?? '') !== currentName(now.executor ?? '')
      ? [`changes the executor of ${name}:${target}`]
      : [];
  });
}

function reaches(graph: Graph, from: ProjectNode, project: string): boolean {
  const seen = new Set(from.dependencies.map((dependency) => dependency.project));
  for (const name of seen) for (const dependency of graph.get(name)?.dependencies ?? []) seen.add(dependency.project);
  return seen.has(project);
}

/** The changed file that most likely did it, which is the one that `mayChange` must name. */
function causeOf(root: string, paths: string[]): string {
  const suspects = [
    posix.join(root, 'project.json'),
    posix.join(root, 'package.json'),
    '.nxignore',
    '.gitignore',
    'nx.json',
    'package.json',
    'pnpm-workspace.yaml',
  ];
  return (
    suspects.find((path) => paths.includes(path)) ??
    paths.find((path) => posix.dirname(path) === root) ??
    paths[0] ??
    posix.join(root, 'project.json')
  );
}

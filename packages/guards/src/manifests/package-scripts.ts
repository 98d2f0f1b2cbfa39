import { extendsCommand, isPlaceholder } from '../commands/extends.js';
import { findReach } from '../commands/reach.js';
import { parseShell } from '../commands/shell.js';
import { quote } from '../finding.js';
import { recordAt } from '../json.js';
import type { Manifest, PartFindings } from './part.js';

type Scripts = Record<string, unknown>;

export async function packageScripts(manifest: Manifest): Promise<PartFindings[]> {
  const [old, now] = [recordAt(manifest.before, 'scripts'), recordAt(manifest.after, 'scripts')];
  const stepsOf = (script: unknown) => JSON.stringify(typeof script === 'string' && parseShell(script));
  const changed = Object.keys({ ...old, ...now }).filter((name) => stepsOf(old[name]) !== stepsOf(now[name]));
  if (manifest.name !== 'package.json' || changed.length === 0) return [];

  const { entries, reached } = await reachedScripts(manifest, old);
  const runs = (name: string, scripts: Scripts) => writtenOut(`npm run ${name}`, scripts);
  const isIntact = entries.every((name) => extendsCommand(runs(name, old), runs(name, now)));
  return changed
    .filter((name) => reached.has(name))
    .flatMap((name) => {
      const [was, is] = [old[name], now[name]];
      const restore = [['scripts', name]];
      if (typeof was !== 'string') return [{ reasons: [], restore }];
      if (isPlaceholder(was) && typeof is === 'string' && !isPlaceholder(is)) return [];
      // A script may be renamed, split or inlined, as long as the scripts that gates call still run all of it.
      const isAbsorbed = isIntact && entries.some((entry) => runs(entry, old).includes(writtenOut(was, old)));
      if (isAbsorbed || (typeof is === 'string' && extendsCommand(writtenOut(was, old), writtenOut(is, now))))
        return [{ reasons: [], restore }];
      const change =
        typeof is === 'string'
          ? `changes the script "${name}" from ${quote(was)} to ${quote(is)}`
          : `removes the script "${name}"`;
      return [{ reasons: [`${change}, which a gate runs`], restore }];
    });
}

/** `entries` are the scripts that are called from outside the manifest, and `reached` has all that they lead to. */
async function reachedScripts(
  { comparison, path, folder }: Manifest,
  scripts: Scripts,
): Promise<{ entries: string[]; reached: Set<string> }> {
  const { packageScripts } = await comparison.reach();
  const byName = [...comparison.gates.targets, ...(packageScripts.get('*') ?? [])].filter((name) =>
    Object.hasOwn(scripts, name),
  );
  const own = await findReach(
    comparison.before,
    byName.map((name) => ({ command: `npm run ${name}`, cwd: folder })),
  );
  const reached = new Set([...(packageScripts.get(path) ?? []), ...(own.packageScripts.get(path) ?? [])]);
  const calls = (command: unknown, name: string) => typeof command === 'string' && command.split(/\s+/).includes(name);
  const isInner = (name: string) =>
    [...reached].some(
      (other) => other !== name && (calls(scripts[other], name) || /^(pre|post)$/.test(name.replace(other, ''))),
    );
  const isCalledByGate = (name: string) =>
    byName.includes(name) || comparison.gates.commands.some(({ command }) => calls(command, name));
  return {
    reached,
    entries: [...reached].filter((name) => Object.hasOwn(scripts, name) && (isCalledByGate(name) || !isInner(name))),
  };
}

/** Replaces plain calls of other scripts with their text. */
export function writtenOut(command: string, scripts: Scripts, seen: string[] = []): string {
  return command.replace(/\b(?:npm|pnpm|yarn)(?: run)? ([\w:.-]+)(?=\s*(?:&&|\|\||;|$))/g, (call, name: string) => {
    if (typeof scripts[name] !== 'string' || seen.includes(name)) return call;
    const texts = [`pre${name}`, name, `post${name}`]
      .map((each) => scripts[each])
      .filter((text) => typeof text === 'string');
    return texts.map((text) => `(${writtenOut(text, scripts, [...seen, name])})`).join(' && ');
  });
}

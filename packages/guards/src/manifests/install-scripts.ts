import { posix } from 'node:path';
import { followMoves } from '../commands/moves.js';
import { findReach } from '../commands/reach.js';
import { parseShell } from '../commands/shell.js';
import type { Comparison } from '../comparison.js';
import { quote, weakening, type Finding } from '../finding.js';
import { changesOnlyComments } from '../flags/comments.js';
import { parseJson, recordAt } from '../json.js';
import { foldersAbove } from '../paths.js';
import { isFixture } from '../tests/names.js';
import { writtenOut } from './package-scripts.js';

const installScript = /^((pre|post)?(install|prepare)|prepublish|dependencies|pnpm:devPreinstall)$/;
const patchOfRunner = /(^|\/)patches\/@?(vitest|jest|expect|chai|mocha|playwright|nx)\b[^/]*\.patch$/;

/** Finds changes to what an install runs. That code runs before the gates do, and can rewrite the runner that they start. */
export async function compareInstallScripts(comparison: Comparison): Promise<Finding[]> {
  const findings: Finding[] = [];
  const edited: string[] = [];
  for (const { before, after: path } of comparison.changes) {
    if (!path || isFixture(path)) continue;
    if (posix.basename(path) === 'package.json') findings.push(...(await changedScripts(comparison, before, path)));
    else if (/(^|\/)\.pnpmfile\.[cm]js$/.test(path) || patchOfRunner.test(path))
      findings.push(weakening(path, 'changes what is installed'));
    else edited.push(path);
  }
  return [...findings, ...(await changedFiles(comparison, edited))];
}

/** What each of a manifest's install scripts runs. */
function installScriptsIn(text: string | undefined): [name: string, command: string][] {
  const scripts = recordAt(parseJson(text), 'scripts');
  return Object.entries(scripts).flatMap(([name, command]): [string, string][] =>
    installScript.test(name) && typeof command === 'string' ? [[name, writtenOut(command, scripts, [name])]] : [],
  );
}

async function changedScripts(
  { before, after, moves }: Comparison,
  from: string | undefined,
  path: string,
): Promise<Finding[]> {
  const oldText = (from && (await before.read(from))) ?? '';
  const old = new Map(installScriptsIn(followMoves(oldText, moves, posix.dirname(from ?? path), posix.dirname(path))));
  const stepsOf = (command = ''): string => JSON.stringify(parseShell(command));
  return installScriptsIn(await after.read(path))
    .filter(([name, command]) => stepsOf(command) !== stepsOf(old.get(name)))
    .map(([name, command]) => weakening(path, `has every install run ${quote(command)}, as the script "${name}"`));
}

async function changedFiles({ before, after, moves }: Comparison, edited: string[]): Promise<Finding[]> {
  const paths = await after.paths();
  const folders = [...new Set(edited.flatMap(foldersAbove))].filter((folder) =>
    paths.has(posix.join(folder, 'package.json')),
  );
  const commands = await Promise.all(
    folders.map(async (cwd) =>
      installScriptsIn(await after.read(posix.join(cwd, 'package.json'))).map(([, command]) => ({ command, cwd })),
    ),
  );
  const { files } = await findReach(after, commands.flat());
  const movedFrom = new Map([...moves].map(([from, to]) => [to, from]));
  const findings: Finding[] = [];
  for (const path of edited.filter((file) => files.has(file))) {
    const [old = '', now = ''] = [await before.read(movedFrom.get(path) ?? path), await after.read(path)];
    if (!(await changesOnlyComments(path, old, now)))
      findings.push(weakening(path, 'is run by every install, and was changed'));
  }
  return findings;
}

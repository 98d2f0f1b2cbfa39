import { posix } from 'node:path';
import type { GateDefinition, Tree } from '../change.js';
import { parseJson, recordAt } from '../json.js';
import { globMatcher, isJavaScript } from '../paths.js';
import { recipesOf } from './makefile.js';
import { groupIn, invocationOf, isInterpreter, parseShell, type Invocation } from './shell.js';

export interface Reach {
  /** Package scripts by the path of their package.json. Those under `*` are run across the workspace's packages. */
  packageScripts: Map<string, Set<string>>;
  /** The scripts that are executed. */
  files: Set<string>;
  /** Every path that is started as a program, also the product's. */
  started: Set<string>;
  /** Goals by the path of their Makefile. */
  makeGoals: Map<string, Set<string>>;
  /** Every program that is started, with its folder. */
  invocations: (Invocation & { cwd: string })[];
}

const isTooling = (path: string): boolean => /(^|\/)(tools|scripts|ci|\.github)\//.test(path);

/** False for what is product by its name alone. A gate may well start the product, which makes it no protected file. */
export function couldBeScript(path: string): boolean {
  if (!isJavaScript(path) && !/(^|\/)[^./]+$|\.((ba|z)?sh|py|rb|pl|ps1)$/.test(path)) return false;
  if (/(^|\/)src\//.test(path)) return false;
  return (
    isTooling(path) ||
    !/(^|\/)(lib|app|dist)\/(?!.*(check|verify|test|\.sh$))|(^|\/)(index|main|server|app|cli)\.\w+$/.test(
      path.replace(/^(apps|libs|packages)\/[^/]+\//, ''),
    )
  );
}

/** Follows commands through package scripts, Makefiles and script files. */
export async function findReach(tree: Tree, commands: GateDefinition['commands']): Promise<Reach> {
  const reach: Reach = {
    packageScripts: new Map(),
    files: new Set(),
    started: new Set(),
    makeGoals: new Map(),
    invocations: [],
  };
  let isServing = false;

  async function followCommand(command: string, start: string, home = start): Promise<void> {
    let cwd = start;
    // The usual ways for a script to name its own folder.
    const text = command.replace(/\$\(dirname [^)]*\)|\$\{?(SCRIPT_)?DIR\b\}?|\$\{0%\/\*\}/g, '{home}');
    const locate = (word: string) =>
      word.startsWith('{home}') ? posix.join(home, word.slice('{home}'.length)) : posix.join(cwd, word);
    for (const step of parseShell(text)) {
      const words = step.words.slice(step.words.findIndex((word) => !/^(if|then|else|elif|do|exec|!|\{)$/.test(word)));
      const invocation = invocationOf(words);
      const { program, args } = invocation;
      reach.invocations.push({ ...invocation, cwd });
      const inner = groupIn(step) ?? inlineScript(invocation);
      if (inner) await followCommand(inner, cwd, home);
      else if (program === 'cd') cwd = locate(args[0] ?? '.').replace(/(?<=.)\/$/, '');
      else if (program === 'make') await followMake(args, cwd);
      else await followPackageScripts(invocation, cwd);
      const file = executedFile(invocation);
      if (!file) continue;
      reach.started.add(locate(file));
      await followFile(locate(file), cwd);
    }
  }

  async function followPackageScripts({ program, args }: Invocation, cwd: string): Promise<void> {
    if (!/^(npm|pnpm|yarn|bun|run-[sp]|npm-run-all|concurrently)$/.test(program) && !args.includes('--run')) return;
    const [, folder = '.'] = /(?:^| )(?:--prefix|--cwd|--dir|-C)[ =](\S+)/.exec(args.join(' ')) ?? [];
    const isWide = args.some((arg) => /^(-r|-w|-F|-ws|--recursive|--filter|(--)?workspaces?)(=|$)/.test(arg));
    const names = args.filter((arg) => !arg.startsWith('-')).map((arg) => arg.replace(/^p?npm(:| run )/, ''));
    if (isWide) for (const name of names) addTo(reach.packageScripts, '*', name);
    const project = await tree.projectOf(posix.join(cwd, folder, 'package.json'));
    const manifest = posix.join(project, 'package.json');
    const scripts = recordAt(parseJson(await tree.read(manifest)), 'scripts');
    const called = Object.keys(scripts).filter((script) => names.some((name) => globMatcher(name)(script)));
    for (const name of called.flatMap((script) => [`pre${script}`, script, `post${script}`])) {
      const script = scripts[name];
      if (addTo(reach.packageScripts, manifest, name) && typeof script === 'string')
        await followCommand(script, project);
    }
  }

  async function followMake(args: string[], cwd: string): Promise<void> {
    const subfolder = args.includes('-C') ? args[args.indexOf('-C') + 1] : undefined;
    const folder = posix.join(cwd, subfolder ?? '.');
    const path = posix.join(folder, 'Makefile');
    const named = args.filter((arg) => arg !== subfolder && /^[^-=][^=]*$/.test(arg));
    const goals = (named.length > 0 ? named : ['']).filter((goal) => addTo(reach.makeGoals, path, goal));
    for (const line of recipesOf((await tree.read(path)) ?? '', goals)) await followCommand(line, folder);
  }

  async function followFile(path: string, cwd: string): Promise<void> {
    if (reach.files.has(path) || !couldBeScript(path)) return;
    const text = await tree.read(path);
    if (text === undefined || (isServing && !isShellScript(path, text))) return;
    reach.files.add(path);
    if (isShellScript(path, text)) return followCommand(text, cwd, posix.dirname(path));
    for (const [, , command = ''] of text.matchAll(/(?:\bexec\w*\(\s*|\$(?=`))(['"`])(.+?)\1/g)) {
      await followCommand(command, cwd);
    }
    for (const [, specifier = ''] of text.matchAll(/\b(?:from|import|require)[\s(]*['"](\.[^'"]+)/g)) {
      const imported = posix.join(posix.dirname(path), specifier);
      if (isTooling(imported)) await followFile(imported, cwd);
    }
  }

  // The gates go first, since a script is followed only once.
  for (isServing of [false, true]) {
    const chosen = commands.filter(({ serves = false }) => serves === isServing);
    const distinct = new Map(chosen.map((entry) => [`${entry.cwd}\0${entry.command}`, entry]));
    for (const { command, cwd } of distinct.values()) await followCommand(command, posix.normalize(cwd));
  }
  return reach;
}

export const isShellScript = (path: string, text: string): boolean =>
  /\.(ba|z)?sh$/.test(path) || (posix.extname(path) === '' && !/^#!(?!.*sh\b)/.test(text));

/** What `sh -c` or `bash -ec` is given. */
function inlineScript({ program, args }: Invocation): string | undefined {
  const flag = /^(ba|z)?sh$/.test(program) ? args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg)) : -1;
  const isShellsOwn = args
    .slice(0, flag)
    .every((arg, index) => /^-/.test(arg) || /^-\w*o$/.test(args[index - 1] ?? ''));
  return flag >= 0 && isShellsOwn ? args[flag + 1] : undefined;
}

function executedFile({ program, args }: Invocation): string | undefined {
  if (/^(pnpm|yarn)$/.test(program) && isInterpreter(args[0] ?? '')) return executedFile(invocationOf(args));
  if (!isInterpreter(program)) return program.includes('/') ? program : undefined;
  const operand = args.findIndex(
    (arg, index) =>
      !/^(-|run$)/.test(arg) && !/^(-r|--require|--import|--loader|--tsconfig|-\w*o)$/.test(args[index - 1] ?? ''),
  );
  const onlyReads = args.slice(0, operand).some((arg) => /^(--check|--eval|--print|-[cnmp])$/.test(arg));
  return onlyReads ? undefined : args[operand];
}

/** False when the value was there already. */
function addTo(sets: Map<string, Set<string>>, key: string, value: string): boolean {
  const set = sets.get(key) ?? new Set();
  sets.set(key, set);
  return set.size < set.add(value).size;
}

import { posix } from 'node:path';
import { findReach, isInterpreter, parseShell, type Reach } from '#light/loop';
import type { Files } from './files.js';
import { Reads, variablesNamedIn } from './reads.js';

// These read no file that their arguments do not name. What a package manager or make runs is followed.
const plainProgram =
  /^(|[[\]{}():;]+|\(.*|.*\)|echo|printf|test|true|false|exit|return|set|unset|export|local|read|shift|trap|cd|pwd|sleep|wait|date|then|else|do|fi|done|for|while|until|case|esac|cat|cmp|diff|grep|head|tail|wc|sort|cut|tr|sed|awk|jq|tee|touch|mkdir|rm|cp|mv|npm|pnpm|yarn|make)$/;
const systemPath = /^\/(usr|bin|sbin|dev|etc|proc|sys)(\/|$)|(^|\/)node_modules(\/|$)/;

/** Nobody declares a shell command's inputs, so they are read from it and from the scripts that it runs. */
export async function readsOfCommand(files: Files, command: string, cwd: string): Promise<Reads> {
  const reads = new Reads();
  const read = (path: string): Promise<string | undefined> => Promise.resolve(files.read(path));
  const projectOf = (path: string): Promise<string> => {
    let folder = posix.dirname(path);
    while (folder !== posix.dirname(folder) && !files.stats(`${folder}/package.json`)) folder = posix.dirname(folder);
    return Promise.resolve(folder);
  };
  const reach = await findReach({ read, projectOf, paths: () => Promise.resolve(new Set()) }, [{ command, cwd }]);

  /** Returns whether the word names something. */
  const take = (word: string, folder: string): boolean => {
    const path = posix.isAbsolute(word) ? word : posix.join(folder, beforeGlob(word));
    const stats = word === '' || systemPath.test(path) ? undefined : files.stats(path);
    if (stats?.isFile()) reads.paths.add(path);
    const isInside = !posix.isAbsolute(path) && !path.startsWith('..');
    if (stats && isInside) reads.homes.add(files.homeOf(path));
    if (stats?.isDirectory() && isInside) for (const home of files.homesUnder(path)) reads.homes.add(home);
    return stats !== undefined;
  };

  const scripts = new Set(reach.files);
  for (const invocation of reach.invocations) {
    const { program, args, cwd: folder } = invocation;
    reads.homes.add(files.homeOf(folder));
    const words = program === 'cd' ? [] : [program, ...args].flatMap((word) => word.replace(/^</, '').split('='));
    const named = words.filter((word) => take(word, folder)).map((word) => pathFrom(folder, word));
    const script = isInterpreter(program) ? named.find((path) => files.stats(path)?.isFile()) : undefined;
    if (script) scripts.add(script);
    const isScoped =
      script !== undefined ||
      reach.files.has(pathFrom(folder, program)) ||
      [folder, ...named].some((path) => files.homeOf(path) !== '.');
    reads.isWholeWorkspace ||= runsOtherProjects(invocation) || !(isScoped || isPlain(invocation));
    for (const name of variablesNamedIn([program, ...args, ...invocation.env.values()].join(' ')))
      reads.variables.add(name);
  }
  reads.isWholeWorkspace ||= reach.packageScripts.has('*');
  for (const name of variablesNamedIn(command)) reads.variables.add(name);

  const inline = reach.invocations.filter(isInline).map(({ args, cwd: folder }) => ({ code: args[1] ?? '', folder }));
  for (const { code, folder } of inline) for (const word of pathsIn('', code)) take(word, folder);
  for (const script of scripts) {
    const text = files.read(script) ?? '';
    reads.paths.add(script);
    reads.isWholeWorkspace ||= /['"`](nx|lerna|turbo)['"`]/.test(text);
    for (const name of variablesNamedIn(text)) reads.variables.add(name);
    for (const word of pathsIn(script, text)) for (const folder of [cwd, posix.dirname(script)]) take(word, folder);
    for (const [, specifier = ''] of text.matchAll(/\b(?:from|import|require)[\s(]*['"](\.[^'"]+)/g)) {
      const imported = posix.join(script, '..', specifier);
      if (files.homeOf(imported) === '.' && files.stats(imported)?.isFile()) scripts.add(imported);
    }
  }
  return reads;
}

type Invocation = Reach['invocations'][number];

function isInline({ program, args }: Invocation): boolean {
  return isInterpreter(program) && /^(-[cep]|--eval|--print)$/.test(args[0] ?? '');
}

function isPlain(invocation: Invocation): boolean {
  const { program, args } = invocation;
  const isSearch = program === 'grep' && args.some((arg) => /^-\w*r/i.test(arg));
  return isInline(invocation) || (plainProgram.test(program) && !isSearch);
}

function runsOtherProjects({ program, args }: Invocation): boolean {
  return [program, /^(pnpm|yarn|bun)$/.test(program) ? args[0] : ''].some((word) =>
    /^(nx|lerna|turbo)$/.test(word ?? ''),
  );
}

/** The words of a script that could be paths, but for those that it writes to. A shell script's are known already. */
function pathsIn(script: string, text: string): string[] {
  if (/\.(ba|z)?sh$/.test(script))
    return parseShell(text).flatMap(({ words }) => words.filter(isAssignment).map(valueOf));
  const unwritten = text.replace(/\b(append|write)File(Sync)?\([^,]*/g, '');
  return [...unwritten.matchAll(/['"`]([\w@./-]*\w[\w@./*-]*)['"`]/g)].map(([, word = '']) => word);
}

const beforeGlob = (word: string): string => (/[\s$]/.test(word) ? word : word.replace(/(^|\/)[^/]*[*?].*/, ''));
const isAssignment = (word: string): boolean => /^\w+=[\w./-]*\w$/.test(word);
const valueOf = (assignment: string): string => assignment.slice(assignment.indexOf('=') + 1);
const pathFrom = (folder: string, word: string): string => (posix.isAbsolute(word) ? word : posix.join(folder, word));

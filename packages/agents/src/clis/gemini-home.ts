import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { AgentRequest } from '../agent.js';
import type { Usage } from '../cli.js';
import { asFields, asList, asText, type Fields, objectsOn, readCommentedSettings } from '../loose.js';
import { homeOf, realPath, writePrivately } from '../places.js';
import { sum, sumTokens, withCacheApart } from '../usage.js';

// Where it keeps sessions and what it remembers of a project.
const state = ['tmp', 'history', 'projects.json'];

/**
 * Makes a home folder for one process: links to the user's own, with other settings and no memory.
 * No flag or variable sets gemini's settings, and it takes a system-wide file only from root.
 */
export function makeHome(request: AgentRequest, scratch: string): { home: string; policies: string[] } {
  const usersHome = request.env.GEMINI_CLI_HOME || homeOf(request.env);
  const home = join(scratch, 'home');
  const [from, to] = [join(usersHome, '.gemini'), join(home, '.gemini')];
  mkdirSync(to, { recursive: true });
  // A setting may name any path with "~".
  link(usersHome, home, ['.gemini']);
  link(from, to, [...state, 'settings.json', 'GEMINI.md']);
  // The agent is told to take notes in this one.
  if (existsSync(join(from, 'GEMINI.md'))) copyFileSync(join(from, 'GEMINI.md'), join(to, 'GEMINI.md'));

  const user = readCommentedSettings(join(from, 'settings.json'));
  writePrivately(to, 'settings.json', adapt(user, request, scratch));
  const project = readCommentedSettings(join(request.cwd, '.gemini/settings.json'));
  const chosen = [user, project].flatMap(({ policyPaths }) => asList(policyPaths).map(asText));
  return { home, policies: chosen.length > 0 ? chosen : [join(to, 'policies')] };
}

function adapt(user: Fields, { agent, cwd }: AgentRequest, scratch: string): Fields {
  const context = asFields(user.context);
  const filtering = asFields(context.fileFiltering);
  // It refuses to read what git ignores, and takes this path as relative to the workspace.
  const unignore = relative(realPath(cwd), realPath(writePrivately(scratch, 'ignore', '!.nx-ralph\n!.nx-ralph/**\n')));
  return {
    ...user,
    // Not --sandbox, whose container lacks the project's tools and gets the prompt as an argument.
    ...(agent.sandbox ? { security: { ...asFields(user.security), toolSandboxing: true } } : {}),
    context: {
      ...context,
      fileFiltering: { ...filtering, customIgnoreFilePaths: [...asList(filtering.customIgnoreFilePaths), unignore] },
    },
    experimental: { ...asFields(user.experimental), autoMemory: false },
  };
}

function link(from: string, to: string, except: string[]): void {
  for (const name of (existsSync(from) ? readdirSync(from) : []).filter((name) => !except.includes(name))) {
    const [target, path] = [join(from, name), join(to, name)];
    try {
      // Windows lets anyone link a folder, but not a file.
      if (process.platform !== 'win32' || statSync(target).isDirectory()) symlinkSync(target, path, 'junction');
      else if (name === '.env' || to.endsWith('.gemini')) copyFileSync(target, path);
    } catch {
      // It has gone, or gemini could not read it either.
    }
  }
}

/** Its stream has the tokens only at the end. The records of its sessions have them after each answer. */
export function readUsage(home: string): Usage {
  const folder = join(home, '.gemini/tmp');
  const files = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const records = files
    .filter((file) => /[\\/]chats[\\/].*\.jsonl$/.test(file))
    .flatMap((file) => readFileSync(join(folder, file), 'utf8').split('\n'))
    .filter((line) => line.includes('"tokens"'))
    .flatMap(objectsOn);
  // A message is recorded again whenever it changes.
  const answers = new Map(records.filter(({ tokens }) => tokens).map(({ id, tokens }) => [id, asFields(tokens)]));
  return {
    tokens: sumTokens(
      [...answers.values()].map((used) => withCacheApart(used.input, used.cached, sum(used.output, used.thoughts))),
    ),
  };
}

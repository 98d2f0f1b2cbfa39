import { posix, win32 } from 'node:path';
import type { QaConfig, QaPageConfig, QaSetting } from './config.generated.js';
import type { Problem } from './problems.js';

export interface Qa {
  /** Undefined when only the files that tests write are checked. */
  serve?: Serve;
  /** It may hold a placeholder for the port. */
  url: string;
  /** Whether the user chose the url. The default one need not be a page of the app. */
  hasOwnUrl: boolean;
  readySeconds: number;
  env: Record<string, string>;
  pages: QaPage[];
  /** Globs of the screenshots that tests write. */
  files: string[];
  ignoreConsole: string[];
  browser?: string;
}

export type Serve =
  { target: string; args?: string[]; command?: undefined } | { command: string; target?: undefined; args?: undefined };

export interface QaPage {
  path: string;
  name: string;
  viewport: { width: number; height: number };
  fullPage: boolean;
  waitFor?: string;
  waitSeconds: number;
}

const portPlaceholder = /<port>|(?<!\$)\{\{\s*port\s*\}\}|(?<!\$)\{port\}|\$\{PORT\}|\$PORT\b/g;
const origin = 'http://localhost:<port>';

/** Undefined when there is nothing to check. */
export function toQa(setting: QaSetting | undefined): Qa | undefined {
  if (!setting || (!setting.serve && !setting.screenshots?.length)) return undefined;
  const { serve, url = '/', readySeconds = 180, env = {}, screenshots = [], ignoreConsole = [], browser } = setting;
  return {
    serve: serve ? toServe(serve) : undefined,
    url: url.startsWith('/') ? origin + url : url,
    hasOwnUrl: setting.url !== undefined,
    readySeconds,
    env: Object.fromEntries(Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined)),
    pages: screenshots.filter((entry) => !isGlob(entry)).map(toPage),
    files: screenshots.filter(isGlob).map((glob) => posix.normalize(glob.replaceAll('\\', '/'))),
    ignoreConsole,
    browser,
  };
}

export function withPort(text: string, port: number | string): string {
  return text.replace(portPlaceholder, String(port));
}

/** The port of a url that has no placeholder for it. */
export function fixedPort(url: string): number | undefined {
  const [one, other] = [1, 2].map((port) => new URL(withPort(url, port)));
  return one && one.port === other?.port ? Number(one.port) : undefined;
}

export function* qaProblems(setting: QaSetting | undefined): Generator<Problem> {
  if (!setting) return;
  const { serve, url, screenshots = [] } = setting;
  if (typeof serve === 'object' && !serve.target === !serve.command)
    yield { path: ['qa', 'serve'], message: 'needs either "target" or "command", and not both.' };
  if (typeof serve === 'object' && serve.command && serve.args)
    yield { path: ['qa', 'serve', 'args'], message: 'is for a target. Write the arguments into the command.' };
  if (!serve && (url !== undefined || !screenshots.every(isGlob)))
    yield { path: ['qa'], message: `needs "serve", the Nx target or the command that starts the app.` };
  const wrongUrl = url !== undefined && urlProblem(url.startsWith('/') ? origin + url : url);
  if (wrongUrl)
    yield { path: ['qa', 'url'], message: `${wrongUrl}, such as '${origin}/', but is ${JSON.stringify(url)}.` };
  const names = new Set<string>();
  for (const [index, entry] of screenshots.entries()) {
    const message = isGlob(entry) ? globProblem(entry) : pageProblem(toPage(entry), names);
    if (message) yield { path: ['qa', 'screenshots', index], message };
  }
}

function urlProblem(url: string): string | undefined {
  const filled = withPort(url, 1);
  if (!/^https?:\/\//.test(filled) || !URL.canParse(filled)) return 'must be an http or https address';
  const { hostname, port } = new URL(filled);
  if (!/^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)) return 'must be on this machine';
  return Number(port) > 0 ? undefined : 'must name a port';
}

function globProblem(glob: string): string | undefined {
  const shown = JSON.stringify(glob);
  if (glob.includes('://') || glob.startsWith('!') || !/\.png$|\*$|\}$/i.test(glob))
    return `must be a page, such as '/cart', or PNG files, such as 'apps/app/shots/*.png', but is ${shown}.`;
  const isOutside = win32.isAbsolute(glob) || posix.normalize(glob.replaceAll('\\', '/')).startsWith('../');
  return isOutside ? `must be inside the workspace, relative to its root, but is ${shown}.` : undefined;
}

function pageProblem({ path, name }: QaPage, names: Set<string>): string | undefined {
  // A browser reads '//host' and '/\host' as another site, and drops tabs and line breaks first.
  if (!/^\/(?![/\\])[^\t\r\n]*$/.test(path))
    return `must be a path of the app, such as '/cart', but is ${JSON.stringify(path)}.`;
  if (names.has(name)) return `has the same name as an earlier page, ${JSON.stringify(name)}. Give it its own "name".`;
  names.add(name);
  return undefined;
}

function toServe(serve: NonNullable<QaConfig['serve']>): Serve {
  // Only a scoped project's name has a slash.
  if (typeof serve === 'string')
    return /\s|^[^@]*[/\\]/.test(serve.trim()) ? { command: serve } : { target: serve.trim() };
  return serve.target ? { target: serve.target, args: serve.args } : { command: serve.command ?? '' };
}

function toPage(entry: string | QaPageConfig): QaPage {
  const { path, name, viewport, fullPage, waitFor, waitSeconds }: QaPageConfig =
    typeof entry === 'string' ? { path: entry } : entry;
  return {
    path,
    name: name ?? (viewport ? `${path} at ${viewport.width}x${viewport.height}` : path),
    viewport: viewport ?? { width: 1280, height: 720 },
    fullPage: fullPage ?? false,
    waitFor,
    waitSeconds: waitSeconds ?? 15,
  };
}

function isGlob(entry: string | QaPageConfig): entry is string {
  return typeof entry === 'string' && !entry.startsWith('/');
}

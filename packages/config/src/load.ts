import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { extname, join } from 'node:path';
import { cosmiconfig } from 'cosmiconfig';
import { createJiti } from 'jiti';
import type { RalphConfig } from './config.generated.js';
import { RalphError } from './error.js';
import { formatPath, type Problem } from './problems.js';
import { decodeText } from './text.js';
import { findConfigProblems } from './validate.js';

export const configFileNames = ['ts', 'mts', 'js', 'mjs', 'cjs'].map((ending) => `ralph.config.${ending}`);

export function findConfigFile(workspaceRoot: string): string | undefined {
  return configFileNames.find((name) => existsSync(join(workspaceRoot, name)));
}

/** Reads the workspace's config afresh, since Nx's daemon outlives edits to it. No file is an empty config. */
export async function loadConfig(workspaceRoot: string): Promise<RalphConfig> {
  const file = findConfigFile(workspaceRoot);
  if (!file) return {};
  const path = join(workspaceRoot, file);
  const source = decodeText(readFileSync(path)).text;
  const config = await evaluate(path, source).catch((error: unknown) => {
    throw new RalphError(describeLoadError(file, path, error));
  });
  if (config === undefined) {
    throw new RalphError(`${file} has no default export. End it with: export default defineConfig({ … });`);
  }
  const problems = findConfigProblems(config);
  if (problems.length === 0) return config as RalphConfig;
  throw new RalphError(
    problems
      .map(({ path, message }) => `${file}${lineOf(source, path)} ${formatPath(path) || 'The config'} ${message}`)
      .join('\n'),
  );
}

async function evaluate(path: string, source: string): Promise<unknown> {
  const jiti = createJiti(path, { moduleCache: false, interopDefault: false, alias: ownEntryPoint() });
  const loader = async (): Promise<unknown> => {
    const module = (await jiti.evalModule(source, { filename: path, async: true, forceTranspile: true })) as {
      default?: unknown;
    };
    const isEsm = /^\s*(export|import)\b/m.test(source) || source.trim() === '';
    // The wrapper keeps cosmiconfig from reading `$import` or an empty object in its own way.
    return { value: isEsm ? module.default : module };
  };
  const explorer = cosmiconfig('ralph', { cache: false, loaders: { [extname(path)]: loader } });
  return ((await explorer.load(path))?.config as { value?: unknown } | undefined)?.value;
}

/** Yarn's Plug'n'Play has no node_modules for jiti to search. */
function ownEntryPoint(): Record<string, string> {
  return process.versions.pnp ? { 'nx-ralph': createRequire(import.meta.url).resolve('nx-ralph') } : {};
}

function describeLoadError(file: string, path: string, error: unknown): string {
  const { message, stack = '' } = error instanceof Error ? error : new Error(String(error));
  const position = /^:\d+:\d+/.exec(`${message}\n${stack}`.split(path)[1] ?? '')?.[0] ?? '';
  return `${file}${position} could not be loaded: ${message.split('\n')[0]?.trim()}\nFix the file and run again.`;
}

/** Follows the keys through the source text. A key that is computed or imported has no line. */
function lineOf(source: string, path: Problem['path']): string {
  const code = source.replace(/^\s*(\/\/|\/?\*).*$/gm, (comment) => comment.replace(/[^\n]/g, ' '));
  let offset = -1;
  for (const key of path.filter((step) => typeof step === 'string')) {
    const pattern = new RegExp(`(?<![\\w$])${key.replace(/\W/g, '\\$&')}['"]?\\s*:`, 'g');
    pattern.lastIndex = offset + 1;
    offset = pattern.exec(code)?.index ?? -1;
    if (offset < 0) break;
  }
  return offset < 0 ? ':' : `:${code.slice(0, offset).split('\n').length}`;
}

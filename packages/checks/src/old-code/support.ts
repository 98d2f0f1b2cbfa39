import { posix } from 'node:path';
import { type Comparison, foldersAbove, importsOf, isCode, isJavaScript, toolOf } from '#guards';

const startsTests =
  /^((project|nx)\.json|[jt]sconfig.*\.json|.*\.(swcrc|babelrc)|\.gitignore|\.babelrc\.\w+|babel\.config\.\w+|\.env\.test(\.\w+)?|go\.(mod|sum|work)|Cargo\.(toml|lock)|pom\.xml|(build|settings)\.gradle(\.kts)?|requirements.*\.txt|(uv|poetry|composer)\.lock|composer\.json|Gemfile(\.lock)?|Makefile|.*\.csproj)$/;
const plugInSetting =
  /\b(?:preset|resolver|runner|transform|reporters|environment|test(?:Environment|Runner|Sequencer)|snapshot(?:Resolver|Serializers))['"]?\s*:\s*(\{[^}]*\}|\[[^\]]*\]|[^,}]+)/g;
// A key of `moduleNameMapper` for a kind of file, as in `'\\.svg$': '<rootDir>/svg-stub.js'`. An alias names code.
const assetStub = /\\\\\.[^'"\n]*['"]\s*:\s*(['"][^'"]+['"])/g;
const testingFolder = /(^|\/)testing\//;

/** These paths without what the runner needs to start, and the helpers that only the tests use. */
export async function withoutSupport(comparison: Comparison, paths: string[]): Promise<string[]> {
  const plugIns = await plugInsAmong(comparison, paths);
  const rest = paths.filter((path) => !toolOf(path) && !startsTests.test(posix.basename(path)) && !plugIns.has(path));
  const helpers = await helpersAmong(comparison, rest);
  return rest.filter((path) => !helpers.has(path));
}

/** The transformers, resolvers and the like that a runner's configuration names, whatever they are called. */
async function plugInsAmong({ after }: Comparison, paths: string[]): Promise<Set<string>> {
  const folders = new Set(paths.flatMap(foldersAbove));
  const configs = [...(await after.paths())].filter(
    (path) => folders.has(posix.dirname(path)) && toolOf(path)?.family === 'unit' && !toolOf(path)?.part,
  );
  const named = configs.map(async (config) => {
    const text = (await after.read(config)) ?? '';
    const values = [...text.matchAll(plugInSetting), ...text.matchAll(assetStub)].map(([, value]) => value).join();
    return importsOf(config, values.replaceAll('<rootDir>/', './'), new Set(paths));
  });
  return new Set((await Promise.all(named)).flat());
}

/** Nx and Angular keep helpers in `testing`. Where the attempt's code uses them, or it has no other, they are its product. */
async function helpersAmong({ after }: Comparison, paths: string[]): Promise<Set<string>> {
  const helpers = new Set(paths.filter((path) => testingFolder.test(path) && isJavaScript(path)));
  const product = paths.filter((path) => isCode(path) && !helpers.has(path));
  if (helpers.size === 0 || product.length === 0) return new Set();
  for (const path of product) {
    const text = (await after.read(path)) ?? '';
    if (/['"][^'"\s]*\btesting(\/[^'"\s]*)?['"]/.test(text)) return new Set();
  }
  return helpers;
}

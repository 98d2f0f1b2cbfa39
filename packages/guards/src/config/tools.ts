import { posix } from 'node:path';
import { isFixture } from '../tests/names.js';

export interface Tool {
  /** Files of one family can take each other's place. */
  family: string;
  names: RegExp;
  checks: 'tests' | 'code';
  /** The files that it applies to. */
  language: RegExp;
  /** It runs without any configuration, so that even its first file changes how old code is checked. */
  needsNoConfig?: boolean;
  /** Programs of which the same is true, but only in a workspace whose gates start them. */
  programs?: RegExp;
  /** Whether its tests run after each task, in a runner that names them. */
  reports?: boolean;
  /** For a file that is protected only in part: the property, or the sections, that are. */
  part?: string | RegExp;
}

const script = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;
const python = /\.py$/;
const unitTests = { family: 'unit', checks: 'tests', language: script, needsNoConfig: true, reports: true } as const;
const pythonTests = {
  family: 'pytest',
  checks: 'tests',
  language: python,
  needsNoConfig: true,
  reports: true,
} as const;

const tools: Tool[] = [
  { ...unitTests, names: /^vitest\.([\w.-]+\.)?(config|workspace|projects|shared)(\.[\w-]+)?\.([cm]?[jt]s|json)$/ },
  { ...unitTests, names: /^vite\.config\.[cm]?[jt]s$/, part: 'test' },
  { ...unitTests, names: /^jest[.-]([\w.-]+\.)?(config|preset|e2e)(\.[\w-]+)?\.([cm]?[jt]s|json)$/ },
  { ...unitTests, reports: false, names: /^(\.mocharc|\.c8rc|\.nycrc|ava\.config|karma\.conf)(\.\w+)?$/ },
  { family: 'playwright', checks: 'tests', language: script, names: /^playwright[\w.-]*\.config\.[cm]?[jt]s$/ },
  { family: 'cypress', checks: 'tests', language: script, names: /^cypress\.(config\.[cm]?[jt]s|json)$/ },
  { ...pythonTests, names: /^(\.?pytest\.ini|\.coveragerc|conftest\.py)$/ },
  {
    ...pythonTests,
    names: /^(pyproject\.toml|setup\.cfg|tox\.ini)$/,
    part: /^(tool[.:])?(pytest|coverage|ruff|mypy|pyright|flake8|pylint)\b/,
  },
  {
    family: 'lint',
    checks: 'code',
    language: script,
    names: /^(eslint\.([\w-]+\.)?config\.[cm]?[jt]s|\.eslintrc(\.[\w.]+)?|\.eslintignore)$/,
  },
  {
    family: 'lint',
    checks: 'code',
    language: script,
    names: /^(biome\.jsonc?|\.oxlintrc\.json)$/,
    programs: /^(biome|oxlint)$/,
  },
  {
    family: 'python-lint',
    checks: 'code',
    language: python,
    names: /^(\.?ruff\.toml|\.?mypy\.ini|\.flake8|\.?pylintrc|pyrightconfig\.json)$/,
    programs: /^(ruff|mypy|flake8|pylint|pyright)$/,
  },
  { family: 'go-lint', checks: 'code', language: /\.go$/, names: /^\.golangci\.\w+$/, programs: /^golangci-lint$/ },
];

export function toolOf(path: string): Tool | undefined {
  const name = posix.basename(path);
  const tool = tools.find(({ names }) => names.test(name));
  if (!tool || isFixture(path)) return undefined;
  return /e2e|integration/.test(name) ? { ...tool, reports: false } : tool;
}

import { randomUUID } from 'node:crypto';
import { constants } from 'node:os';
import { type Exit, notFound, type Program, runOnce } from './child.js';
import { Standby } from './standby.js';

const mark = randomUUID();
const shells = new Map<string, Standby>();

/**
 * Runs a short program that reads no input. Node starts one by copying its own memory map, which takes longer than most
 * git commands do, so a small shell that stays starts them instead.
 */
export async function launch(program: Program, variables: Record<string, string>): Promise<Exit> {
  const { file, args, cwd, env } = program;
  const direct = (): Promise<Exit> => runOnce({ ...program, env: { ...env, ...variables } }, '');
  if (process.platform === 'win32' || args.some((word) => word.includes('\0'))) return direct();
  const exports = Object.entries(variables).map(([name, value]) => `export ${name}=${quote(value)}; `);
  const command = `cd -P ${quote(cwd)} 2>/dev/null || exit 127; ${exports.join('')}exec ${[file, ...args].map(quote).join(' ')}`;
  // The braces make a line that a kill has cut short a syntax error, and not another command.
  const line = `{ said=$(${command} 2>&1 >&3 3>&- </dev/null); printf '${mark}%d %s${mark}.' $? "$said"; } 3>&1\n`;
  const answer = await shellFor(env).ask(line, `${mark}.`);
  if (answer.stderr === notFound) return direct();
  return answer.code === 0 ? exitOf(answer.stdout) : { ...answer, code: undefined };
}

function shellFor(env: NodeJS.ProcessEnv): Standby {
  const key = JSON.stringify(env);
  const shell = shells.get(key) ?? new Standby({ file: '/bin/sh', args: [], cwd: '/', env });
  shells.set(key, shell);
  return shell;
}

function exitOf(output: Buffer): Exit {
  const end = output.lastIndexOf(mark);
  const [, number, said = ''] = /^(\d+) (.*)$/s.exec(output.toString('utf8', end + mark.length)) ?? [];
  const code = Number(number);
  // A shell reports a signal as 128 and its number. Git itself uses 128, 255, and 129 for a wrong use.
  const isUsage = code === 129 && said !== '';
  const signal = isUsage ? undefined : Object.entries(constants.signals).find(([, id]) => id === code - 128)?.[0];
  const cause = code === 127 ? notFound : code === 126 ? said.trim() || notFound : signal;
  return { code: cause ? undefined : code, stdout: output.subarray(0, end), stderr: cause ?? said.trim() };
}

function quote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

// Leaves processes behind that ignore SIGTERM, and writes their ids to a file. Each gives up once the test's folder is gone.
import { spawn } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const file = process.argv[2];
const ways = [
  { stdio: 'ignore' },
  { stdio: 'ignore', detached: true },
  { stdio: 'inherit', detached: true },
  { stdio: 'ignore', env: { PATH: process.env.PATH } },
];
const script = `trap '' TERM INT HUP; : > "$0"; while [ -d "$1" ]; do sleep 1; done`;
const children = ways.map((way, index) => spawn('sh', ['-c', script, `${file}-${index}`, dirname(file)], way));
for (const child of children) child.unref();
while (!ways.every((_, index) => existsSync(`${file}-${index}`))) await sleep(10);
writeFileSync(file, JSON.stringify(children.map(({ pid }) => pid)));

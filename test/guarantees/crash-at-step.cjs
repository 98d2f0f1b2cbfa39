// Preloaded into the controller. Kills it at the first journal step that CRASH_SEEN does not list yet, or at CRASH_AT.
const fs = process.getBuiltinModule('node:fs');
const { syncBuiltinESMExports } = process.getBuiltinModule('node:module');

const { CRASH_AT: only, CRASH_SEEN: seenFile, CRASH_TORN: torn } = process.env;
const { appendFileSync } = fs;

function crashIfNew(moment, lastAct = () => {}) {
  if (only ? moment !== only : fs.readFileSync(seenFile, 'utf8').split('\n').includes(moment)) return;
  if (!only) appendFileSync(seenFile, `${moment}\n`);
  lastAct();
  process.kill(process.pid, 'SIGKILL');
}

fs.appendFileSync = (file, data, ...rest) => {
  const step = typeof data === 'string' && /^\{"version":1,"at":"[^"]+","step":"([^"]+)"/.exec(data)?.[1];
  if (step) crashIfNew(`before ${step}`, () => appendFileSync(file, data.slice(0, (data.length - 1) * Number(torn))));
  appendFileSync(file, data, ...rest);
  if (step) crashIfNew(`after ${step}`);
};
syncBuiltinESMExports();

import { closeSync, openSync, readFileSync, readSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Facts, Image, Log } from './data.js';
import { cleanText, share } from './text.js';
import { grouped } from './words.js';

interface Place {
  root: string;
  /** The project's folder of reports. */
  reports: string;
}

const budgets = { logs: 4_000_000, images: 12_000_000, oneImage: 3_000_000 };
const mostLogs = 8000;
// More is read than is kept, so that no cut comes before the mask, in the middle of a secret.
const margin = 8192;
const pngStart = Buffer.from('89504e470d0a1a0a', 'hex');
const gone = 'The file is gone.';
const noRoom = 'It was left out, to keep this page small.';

/** The two ends of each log that the page names. A failure's output is in the report already. */
export function readLogs(facts: Facts, place: Place, mask: (text: string) => string): Log[] {
  const attempts = facts.tasks.flatMap((task) => task.attempts);
  const gates = [
    facts.end,
    facts.verify,
    facts.regression,
    facts.branchReview?.gates,
    ...attempts.map((one) => one.gates),
  ];
  const named = [
    ...gates.flatMap((some = []) => some.map(({ log, output }) => (output ? undefined : log))),
    ...attempts.flatMap(({ tdd, liveQa }) => [tdd?.log, liveQa?.serverLog]),
  ];
  const paths = [...new Set(named)].filter((path) => path !== undefined);
  const limit = share(budgets.logs, paths.length, budgets.logs / mostLogs, 16_000);
  return paths.map((path, index): Log => {
    if (index >= mostLogs) return { path, missing: noRoom };
    const text = withFile(place, path, (file, size) => endsOf(file, size, limit, (part) => cleanText(part, mask)));
    return text === undefined ? { path, missing: gone } : { path, text };
  });
}

/** The screenshots of each task's last attempt come first, since room may run out. */
export function readImages({ tasks }: Facts, place: Place): Image[] {
  const attempts = [
    ...tasks.flatMap((task) => task.attempts.slice(-1)).reverse(),
    ...tasks.flatMap((task) => task.attempts),
  ];
  const paths = new Set(attempts.flatMap(({ liveQa }) => liveQa?.screenshots.map(({ file }) => file) ?? []));
  const images = new Map<string, Image>();
  let room = budgets.images;
  for (const path of paths) {
    const { dataUrl, missing } = withFile(place, path, (file, size): Omit<Image, 'paths'> => {
      if (size > Math.min(room, budgets.oneImage)) return { missing: noRoom };
      const bytes = readFileSync(file);
      if (!bytes.subarray(0, pngStart.length).equals(pngStart)) return { missing: 'The file is no PNG.' };
      const dataUrl = `data:image/png;base64,${bytes.toString('base64')}`;
      if (!images.has(dataUrl)) room -= size;
      return { dataUrl };
    }) ?? { missing: gone };
    const key = dataUrl ?? missing ?? '';
    if (!images.get(key)?.paths.push(path)) images.set(key, { paths: [path], dataUrl, missing });
  }
  return [...images.values()];
}

/** A report may come from a cache, and must not bring any other file of this machine into a page that is passed on. */
function withFile<T>({ root, reports }: Place, path: string, read: (file: string, size: number) => T): T | undefined {
  try {
    const file = realpathSync.native(join(root, path));
    const stats = statSync(file);
    const isInside = file.startsWith(realpathSync.native(join(root, reports)) + sep);
    return isInside && stats.isFile() ? read(file, stats.size) : undefined;
  } catch {
    return undefined;
  }
}

function endsOf(file: string, size: number, limit: number, clean: (text: string) => string): string {
  const descriptor = openSync(file, 'r');
  const read = (start: number, length: number): string => {
    const buffer = Buffer.alloc(length);
    return clean(buffer.toString('utf8', 0, readSync(descriptor, buffer, 0, length, start)));
  };
  try {
    const [headLimit, tailLimit] = [Math.floor(limit / 4), Math.ceil((limit * 3) / 4)];
    const whole = size <= limit + 2 * margin ? read(0, size) : undefined;
    if (whole !== undefined && whole.length <= limit) return whole.trim();
    const head = (whole ?? read(0, headLimit + margin)).slice(0, headLimit).replace(/\n.*$/, '');
    const tail = (whole ?? read(size - tailLimit - margin, tailLimit + margin))
      .slice(-tailLimit)
      .replace(/^.*\n(?=.)/, '');
    return `${head}\n[… the middle of ${grouped(size)} bytes is left out …]\n${tail}`.trim().toWellFormed();
  } finally {
    closeSync(descriptor);
  }
}

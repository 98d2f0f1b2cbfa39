import { stripVTControlCharacters } from 'node:util';
import { Excerpt, excerpt, type Mask } from '#process';
import { withoutBanners } from './banners.js';

const longest = 16_000;
// What a task prints may look like a heading too, and must not fill the memory.
const mostTasks = 5000;

/** Takes Nx's static output apart by task, so that no failure is buried under what the other tasks print. */
export class TaskOutputs {
  readonly #sections = new Map<string, { heading: string; body: Excerpt }>();
  #current: Excerpt | undefined;

  constructor(private readonly mask: Mask) {}

  add(coloured: string): void {
    const line = stripVTControlCharacters(coloured);
    const task = /^> nx run (.+?)(?: {2}\[.*\])? *$/.exec(line)?.[1]?.replaceAll('"', '');
    if (task === undefined || this.#sections.has(task) || this.#sections.size >= mostTasks)
      return this.#current?.add(`${line}\n`);
    this.#current = new Excerpt(longest);
    this.#sections.set(task, { heading: line, body: this.#current });
  }

  /**
   * Undefined where the task printed nothing under its heading, as in a batch. A heading that is not among those of `all`
   * the run's tasks comes from an Nx that a task has started.
   */
  of(task: string, all: ReadonlySet<string>): string | undefined {
    const sections = [...this.#sections];
    const start = sections.findIndex(([id]) => id === task);
    const end = sections.findIndex(([id], index) => index > start && all.has(id));
    const own = start < 0 ? [] : sections.slice(start, end < 0 ? undefined : end);
    const whole = own.map(([, { heading, body }]) => `${heading}\n${body.toString()}`).join('');
    // A colour in the middle of a secret hid it from the first masking.
    const text = excerpt(withoutBanners(this.mask(whole)), longest);
    return text.includes('\n') ? text : undefined;
  }
}

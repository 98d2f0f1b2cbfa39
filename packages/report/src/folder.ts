import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '#loop';

/** `.nx-ralph/<project>/`. Secrets are masked in all that is written here. */
export class ReportFolder {
  constructor(
    private readonly workspaceRoot: string,
    readonly path: string,
    private readonly mask: (text: string) => string,
  ) {
    // The folder ignores itself, so it never shows as a change even where `init` has not run.
    const ignoreFile = join(workspaceRoot, '.nx-ralph', '.gitignore');
    if (!existsSync(ignoreFile)) writeWhole(ignoreFile, '*\n');
  }

  write(name: string, report: object): void {
    writeWhole(this.pathOf(name), `${this.toJson(report, 2)}\n`);
  }

  /** The same as `write`. `texts` keeps each task's JSON for the next time, so a task that changes must leave it. */
  writeWithTasks(name: string, { tasks, ...rest }: { tasks: object[] }, texts: WeakMap<object, string>): void {
    const items = tasks.map((task) => {
      const text = texts.get(task) ?? `\n${this.toJson(task, 2)}`.replaceAll('\n', '\n    ');
      texts.set(task, text);
      return text;
    });
    const head = this.toJson({ ...rest, tasks: [] }, 2).slice(0, -']\n}'.length);
    writeWhole(this.pathOf(name), `${head}${items.join(',')}${items.length > 0 ? '\n  ' : ''}]\n}\n`);
  }

  toJson(report: object, indent?: number): string {
    const isFixedWord = /^(state|status|outcome|target|kind|role|step)$/;
    return JSON.stringify(
      report,
      (key, value: unknown) => (typeof value === 'string' && !isFixedWord.test(key) ? this.mask(value) : value),
      indent,
    );
  }

  pathOf(name: string): string {
    return join(this.workspaceRoot, this.path, name);
  }

  /** For a file that only grows. */
  append(name: string, text: string): void {
    mkdirSync(join(this.workspaceRoot, this.path), { recursive: true });
    appendFileSync(join(this.workspaceRoot, this.path, name), this.mask(text));
  }

  /** Undefined when there is none that can be read. A report can always be made again. */
  read(name: string): unknown {
    try {
      return JSON.parse(readFileSync(this.pathOf(name), 'utf8'));
    } catch {
      return undefined;
    }
  }
}

import { existsSync, readFileSync } from 'node:fs';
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
    const isFixedWord = /^(state|status|outcome|target)$/;
    const text = JSON.stringify(
      report,
      (key, value: unknown) => (typeof value === 'string' && !isFixedWord.test(key) ? this.mask(value) : value),
      2,
    );
    writeWhole(join(this.workspaceRoot, this.path, name), `${text}\n`);
  }

  /** Undefined when there is none that can be read. A report can always be made again. */
  read(name: string): unknown {
    try {
      return JSON.parse(readFileSync(join(this.workspaceRoot, this.path, name), 'utf8'));
    } catch {
      return undefined;
    }
  }
}

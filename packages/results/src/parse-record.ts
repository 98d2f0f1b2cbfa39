import type { TestResult } from '#core';

/** One start of a runner, as hooks/record.cjs writes it. */
export interface RunnerRecord {
  task?: { project: string; target: string };
  /** With absolute paths. */
  tests: TestResult[];
}

interface Entry extends Pick<TestResult, 'file' | 'status'> {
  titles: unknown[];
  message?: unknown;
  variant?: unknown;
}

const statuses: unknown[] = ['passed', 'flaky', 'failed', 'skipped'];

/** Leaves out each line that is cut off or has another shape. */
export function parseRecord(text: string): RunnerRecord {
  const [first, ...lines] = text.split('\n').map(parseLine);
  const entries = lines.filter(isEntry);
  const variants = new Map<string, Set<unknown>>();
  for (const { file, variant } of entries.filter(({ titles }) => titles.length > 0))
    variants.set(file, (variants.get(file) ?? new Set()).add(variant));
  const tests = entries.map(({ file, titles, status, message, variant }) => {
    const name = titles.filter(isText).join(' > ');
    const needsVariant = name && isText(variant) && variant && (variants.get(file)?.size ?? 0) > 1;
    return { file, name: needsVariant ? `${name} [${variant}]` : name, status, ...(isText(message) && { message }) };
  });
  const task = isText(first?.task) ? parseLine(first.task) : undefined;
  const [project, target] = [task?.[0], task?.[1]];
  return { tests, ...(isText(project) && isText(target) && { task: { project, target } }) };
}

function parseLine(line: string): Record<string, unknown> | undefined {
  try {
    return (JSON.parse(line) as Record<string, unknown> | null) ?? undefined;
  } catch {
    return undefined;
  }
}

function isEntry(line?: Record<string, unknown>): line is Entry & Record<string, unknown> {
  return isText(line?.file) && Array.isArray(line.titles) && statuses.includes(line.status);
}

function isText(value: unknown): value is string {
  return typeof value === 'string';
}

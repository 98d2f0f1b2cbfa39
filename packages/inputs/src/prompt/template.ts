import { readFileSync } from 'node:fs';

const placeholder = /\{\{\s*(\w+)\s*\}\}/g;

export function ownTemplate(name: string): string {
  return readFileSync(new URL(`../../prompts/${name}.md`, import.meta.url), 'utf8').replaceAll('\r\n', '\n');
}

/** Fills in one pass, so a placeholder inside a value stays text. An empty one on a line of its own takes the line along. */
export function fill(template: string, values: Record<string, string>): string {
  return template
    .replace(/^\{\{\s*(\w+)\s*\}\}\r?\n(\r?\n)?/gm, (line, name: string) => (values[name] === '' ? '' : line))
    .replace(placeholder, (text, name: string) => (Object.hasOwn(values, name) ? (values[name] ?? '') : text))
    .trim();
}

export function render(name: string, values: Record<string, string> = {}): string {
  return fill(ownTemplate(name), values);
}

export function placeholdersIn(template: string): string[] {
  return [...template.matchAll(placeholder)].map(([, name = '']) => name);
}

/** The placeholders of the coder's template that checks fill. */
export const checkPlaceholders = ['models', 'tdd', 'verify', 'red'] as const;

/** A user's template, with those of the needed placeholders at its end that it lacks. */
export function withPlaceholders(template: string, needed: readonly string[]): string {
  const used = placeholdersIn(template);
  const missing = needed.filter((name) => !used.includes(name));
  return `${[template.trimEnd(), ...missing.map((name) => `{{${name}}}`)].join('\n\n')}\n`;
}

/** A template from another loop has no placeholders, and gets every section after its own text. No template may lose what is checked or what failed. */
export function withCoderSections(template: string, sections: string[]): string {
  const isOurs = placeholdersIn(template).includes('task');
  return withPlaceholders(template, isOurs ? ['models', 'tdd', 'red', 'retry'] : sections);
}

import { stripVTControlCharacters } from 'node:util';

/** Without escape codes, control characters or the marks that reorder text. Line breaks and tabs stay. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?|[\v\f]/g, '\n')
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '');
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, ' ').trim();
}

/** The same for two titles that differ only in case, spacing, Markdown's marks or a full stop. */
export function titleKey(title: string): string {
  return oneLine(title.normalize('NFKC').replace(/[*_`\\]/g, ''))
    .toLowerCase()
    .replace(/\.$/, '');
}

/** A name for a file, in any script. Empty when the text has no letter or digit. */
export function slug(text: string): string {
  const words =
    text
      .normalize('NFC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return [...words.join('-')].slice(0, 60).join('').replace(/-$/, '');
}

/** A Markdown code block that nothing in the text can close. */
export function fenced(text: string): string {
  const content = printable(text).trim();
  const longest = (content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${content}\n${fence}`;
}

/** Lines of a list, cut off where nobody would read on. */
export function listed(items: string[], most = 20): string {
  const more = items.length > most ? [`… and ${items.length - most} more`] : [];
  return [...items.slice(0, most), ...more].map((item) => `- ${item}`).join('\n');
}

/** Names on one line: the first few, and how many more there are. */
export function few(names: string[], most = 3): string {
  const shown = names.slice(0, most).map((name) => oneLine(name).slice(0, 200).toWellFormed());
  return `${shown.join(', ')}${names.length > most ? `, and ${names.length - most} more` : ''}`;
}

/** A text without what a formatter may change in it: spacing, emphasis marks, escapes and the length of a table's rules. */
export function wordingOf(text: string): string {
  return text.replace(/[\s*_\\]+/g, '').replace(/-{2,}/g, '-');
}

export function indent(text: string): string {
  return text.replace(/\n\s*\n/g, '\n').replace(/^/gm, '    ');
}

const block = /\bdeclare\s+(?:module\s*['"]|global\b)/;

/** Where a file starts to declare things for others that do not import it. A script does so from its first line. */
export function ambientStart(file: string, text: string): number | undefined {
  // Only typings have an `export` inside a block and none outside.
  const moduleSyntax = file.endsWith('.d.ts') ? /^(?:import|export)\b/m : /\b(?:import|export)\b/;
  if (file.endsWith('.ts') && !moduleSyntax.test(text)) return 0;
  return text.includes('declare') ? block.exec(text)?.index : undefined;
}

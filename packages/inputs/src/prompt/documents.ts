/** Files as one section of a prompt, or nothing when there are none. */
export function documents(heading: string, files: [path: string, text: string][]): string {
  return files.length === 0 ? '' : `## ${heading}\n\n${quotedFiles(files)}`;
}

export function quotedFiles(files: [path: string, text: string][]): string {
  return files.map(([path, text]) => `<file path="${path}">\n${text.trim()}\n</file>`).join('\n\n');
}

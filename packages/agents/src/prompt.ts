/** For a CLI that takes a prompt for a command of its own by the first character. */
export function asPlainText(prompt: string): string {
  return /^\s*[/!?<]/.test(prompt) ? `# Prompt\n\n${prompt}` : prompt;
}

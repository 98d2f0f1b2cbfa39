/** Nx reads `--task=1.10` as the number 1.1, which is another task's id. */
export function asTyped(flag: string, value: string | number | undefined, args: string[]): string | undefined {
  if (typeof value !== 'number') return value;
  const words = args.flatMap((arg) => (arg.startsWith(`${flag}=`) ? [flag, arg.slice(flag.length + 1)] : arg));
  return words.find((word, index) => words[index - 1] === flag && Number(word) === value) ?? String(value);
}

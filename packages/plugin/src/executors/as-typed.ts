/** Nx reads `--task=1.10` as the number 1.1, which is another task's id. */
export function asTyped(flag: string, value: string | number | undefined, args: string[]): string | undefined {
  if (typeof value !== 'number') return value;
  return typedAfter(flag, args).find((word) => Number(word) === value) ?? String(value);
}

/** In a sentence Nx would also fill in `{projectName}`, and drop a quote at each end. */
export function proseAsTyped(flag: string, value: string | number | undefined, args: string[]): string | undefined {
  return value === undefined ? undefined : (typedAfter(flag, args)[0] ?? String(value));
}

function typedAfter(flag: string, args: string[]): string[] {
  const words = args.flatMap((arg) => (arg.startsWith(`${flag}=`) ? [flag, arg.slice(flag.length + 1)] : arg));
  return words.filter((_, index) => words[index - 1] === flag);
}

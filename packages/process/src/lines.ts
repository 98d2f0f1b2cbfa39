// Longer lines are tool output or file contents. They reach the log, but nobody needs them parsed.
const longestLine = 4 * 1024 * 1024;

/** Splits arriving text into lines in bounded memory. Call the result with `last` to flush an unfinished line. */
export function splitLines(onLine: (line: string) => void): (piece: string, last?: boolean) => void {
  let line = '';
  let tooLong = false;
  const append = (text: string): void => {
    tooLong ||= line.length + text.length > longestLine;
    line = tooLong ? '' : line + text;
  };
  const finish = (): void => {
    if (line.endsWith('\r')) line = line.slice(0, -1);
    if (line !== '') onLine(line);
    line = '';
    tooLong = false;
  };
  return (piece, last = false) => {
    let start = 0;
    for (let end = piece.indexOf('\n'); end >= 0; end = piece.indexOf('\n', start)) {
      append(piece.slice(start, end));
      finish();
      start = end + 1;
    }
    append(piece.slice(start));
    if (last) finish();
  };
}

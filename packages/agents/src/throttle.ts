const burst = 200;
const perSecond = 2;

/** Lets a burst of lines through, then a few each second. Nx keeps all that a task prints in memory, and the log has the rest. */
export function throttle(show: (line: string) => void): (line: string) => void {
  const since = Date.now();
  let shown = 0;
  let hasSaidSo = false;
  return (line) => {
    if (shown < burst + Math.floor((Date.now() - since) / 1000) * perSecond) {
      shown++;
      show(line);
    } else if (!hasSaidSo) {
      hasSaidSo = true;
      show('… The agent prints more than can be shown. Its log has every line.');
    }
  };
}

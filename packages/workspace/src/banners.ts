const banners = [
  /^ *NX +Running targets? .*:\n(\s*^- .*\n)+/m,
  /^ *NX +Remote Cache Disabled\s+Nx will continue running.*\n?/m,
  /^ *NX +No existing Nx Cloud client.*\s+Nx Cloud was not used.*\s+You might be offline.*\n?/m,
  // Nx sets FORCE_COLOR for its tasks, whatever the user has set.
  /^\(node:\d+\) Warning: The 'NO_COLOR' env is ignored.*\n(\(Use `node --trace-warnings.*\n)?/gm,
  /^ *NX +Falling back to ts-node .*\n *- To fix this, .*\n?/gm,
  // A run of more than 30 seconds also gets advice on Nx's flags.
  /^ {2}Run duration: .*(\n {2}(Cache|Critical path|Recoverable time): .*)+(\n\n {2}Recommendations?:.*(\n {4}.*)*)?\n?/gm,
];

/** Nx's output without what it says of itself, which would crowd a failure out of a prompt or a terminal. The log has all. */
export function withoutBanners(output: string): string {
  return banners
    .reduce((text, banner) => text.replace(banner, ''), output)
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

import { posix } from 'node:path';
import { render } from '../prompt/template.js';
import type { LiveQa } from '../qa/live.js';
import { resultPath } from '../result.js';
import { listed, oneLine } from '../text.js';
import type { Handout } from './worktree.js';

// Each picture costs a model about as much as two pages of text.
const mostScreenshots = 20;

/** What a reviewer is told and handed of live QA. */
export function appBriefing(qa: LiveQa | undefined): { section: string; screenshots: Handout[] } {
  const { url, serverLog = '', screenshots = [], redBefore = [] } = qa ?? {};
  const shown = screenshots
    .slice(0, mostScreenshots)
    .map((shot, index) => ({ ...shot, path: posix.join(posix.dirname(resultPath), `screenshot-${index + 1}.png`) }));
  const files = shown.map(({ path, name, width, height }) => `\`${path}\`: ${oneLine(name)}, ${width} by ${height}`);
  const sections = [
    url && render('review-app', { url, log: serverLog }),
    files.length > 0 && render('review-screenshots', { files: listed(files, Infinity) }),
    redBefore.length > 0 && render('review-still-failing', { failures: listed(redBefore) }),
  ];
  return {
    section: sections.filter(Boolean).join('\n\n'),
    screenshots: shown.map(({ path, file }) => ({ path, content: { copyOf: file } })),
  };
}

export { terminalDialogue } from './dialogue.js';
export { MetricsReporter } from './metrics.js';
export { qaReporter } from './qa-report.js';
export type { QaReport } from './qa-report.generated.js';
export { reviewLogger } from './review-log.js';
export { statusLines, writeStatus } from './status.js';
export { terminalReporter } from './terminal.js';
export { ReportFolder } from './folder.js';

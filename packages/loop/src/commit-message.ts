import type { Project } from './project.js';
import type { Job } from './run.js';
import { oneLine } from './text.js';

// The limit of commitlint's conventional rules, for the header and for each later line.
const width = 100;

export function jobMessage(project: Project, job: Job): string {
  const isRepair = job.repairsSince !== undefined;
  const trailer = `${isRepair ? 'Ralph-Repair' : 'Ralph-Task'}: ${oneLine(`${project.name}/${job.id}`)}`;
  return `${fromTemplate(project, isRepair ? 'fix' : 'feat', job.id, job.title)}\n\n${trailer}\n`;
}

export function inputsMessage(project: Project): string {
  return `${fromTemplate(project, 'chore', 'inputs', 'update the backlog and its inputs')}\n`;
}

export function setupMessage(project: Project): string {
  return `${fromTemplate(project, 'chore', 'setup', 'set up the workspace for nx-ralph')}\n`;
}

export function knownIssueMessage(project: Project, id: string): string {
  return `${fromTemplate(project, 'chore', id, `record ${id} as a known issue`)}\n`;
}

function fromTemplate({ name, settings }: Project, type: string, id: string, fullTitle: string): string {
  const [header = '', ...body] = settings.commitMessage
    .trim()
    .replace(/^feat\b/, type)
    .split(/\r?\n/);
  const fill = (template: string, title: string): string =>
    template.replace(
      /<(project|id|title)>|\{\{?(project|id|title)\}\}?/g,
      (_, a?: string, b?: string) => ({ project: oneLine(name), id: oneLine(id), title })[a ?? b ?? ''] ?? '',
    );
  const title = oneLine(fullTitle) || 'untitled';
  const opensSubject = /^\w+(\(.*\))?!?: [<{]+title/.test(header);
  const subject = opensSubject ? asSubject(title) : title;
  const short = shorten(subject, width - fill(header, '').length);
  const paragraphs = [fill(header, short), short === subject ? '' : wrap(title), fill(body.join('\n'), title).trim()];
  return paragraphs.filter(Boolean).join('\n\n');
}

/** A conventional subject starts with no capital and ends with no full stop. Names such as `API` keep their spelling. */
function asSubject(title: string): string {
  const subject = title.replace(/[. ]+$/, '') || 'untitled';
  const [word = ''] = /^\p{L}[\p{L}\p{N}_./-]*/u.exec(subject) ?? [];
  const [first = '', ...rest] = word;
  const lowered = first.toLowerCase() + rest.join('');
  const hasCase = /[\p{Ll}\p{Lu}\p{Lt}]/u.test(first);
  // commitlint leaves quoted words out when it judges the case, and sees a subject as capitalised when no capital exists.
  const isPlain =
    first.toLowerCase() !== first.toUpperCase() && (first === first.toLowerCase() || !/\p{Lu}/u.test(rest.join('')));
  return hasCase ? (isPlain ? lowered : `\`${word}\``) + subject.slice(word.length) : subject;
}

function shorten(subject: string, room: number): string {
  if (subject.length <= room) return subject;
  const start = subject.slice(0, Math.max(room, 12) - 1).replace(/[\uD800-\uDBFF]$/, '');
  return `${start.replace(/(?<=\S{1,}.{10}) \S*$/, '').trimEnd()}…`;
}

/** Quoted, so that no line of a title can pass for a trailer or a comment. */
function wrap(title: string): string {
  const lines = title.slice(0, 2000).match(/\S.{0,44}(?= |$)|\S{1,45}/gu) ?? [];
  return lines.map((line) => `> ${line}`).join('\n');
}

import { fenced, type Job, type Progress } from '#core';
import { render } from './template.js';

export function taskSection(
  { id, title, description, criteria, notes, bootstrap, context, verification }: Job,
  goal: string | undefined,
): string {
  return [
    `## Task ${id}: ${title}`,
    description !== title && description,
    criteria.length > 0 && `Acceptance criteria:\n\n${criteria.map((criterion) => `- ${criterion}`).join('\n')}`,
    verification && ownCheckLine(verification),
    notes && `Notes: ${notes}`,
    bootstrap && render('bootstrap'),
    context,
    goal && `This task is one step towards: ${goal}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function ownCheckLine({ command, expectedFields }: NonNullable<Job['verification']>): string {
  const words = expectedFields.length > 0 ? `, and its output must name ${expectedFields.join(', ')}` : '';
  return `The task's own check is \`${command}\`. It must pass${words}.`;
}

export function guidanceSection({ guidance = [] }: Pick<Progress, 'guidance'>): string {
  return guidance.length > 0 ? render('guidance', { notes: guidance.map(fenced).join('\n\n') }) : '';
}

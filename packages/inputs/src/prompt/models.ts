import type { Job } from '#core';
import { type Context, modelNamed } from '#delta';
import { excerpt } from '#process';
import { render } from './template.js';

const longestPart = 8000;

/** The glossary and the testing strategy, and last the task's `field_requirements` with those models' definitions. */
export function modelsSection({ fieldRequirements, matchSpec }: Job, context: Context | undefined): string {
  const required = fieldRequirements.map(({ model, fields }) => {
    const defined = modelNamed(context?.models ?? [], model);
    const pin = context?.pins.get(defined?.name ?? model);
    const names = fields.length > 0 ? fields : (defined?.fields ?? []).map(({ name }) => name);
    return [
      `- \`${model}\`: ${names.join(', ')}`,
      defined && `  Its definition: ${defined.written}`,
      pin &&
        `  In the code it is \`${[pin.name ?? model, pin.path].filter(Boolean).join('.')}\`${pin.file ? ` in ${pin.file}` : ''}.`,
    ]
      .filter(Boolean)
      .join('\n');
  });
  const terms = (context?.glossary ?? []).map(({ primary, definition, synonyms, aliasesInCode }) =>
    [
      `- **${primary}**${definition ? `: ${definition}` : ''}`,
      synonyms.length > 0 && `Do not call it ${synonyms.join(', ')}.`,
      aliasesInCode.length > 0 && `Code may call it ${aliasesInCode.join(', ')}.`,
    ]
      .filter(Boolean)
      .join(' '),
  );
  return [
    context && context.models.length > 0 && render('models-kept', { file: context.file }),
    terms.length > 0 && `## Glossary\n\n${excerpt(terms.join('\n'), longestPart)}`,
    context?.testingStrategy && `## Testing strategy\n\n${excerpt(context.testingStrategy, longestPart)}`,
    required.length > 0 && render(matchSpec ? 'models-exact' : 'models-required', { models: required.join('\n') }),
  ]
    .filter(Boolean)
    .join('\n\n');
}

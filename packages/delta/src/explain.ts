import type { Difference } from './compare/differences.js';
import type { Verdict } from './compare/models.js';
import type { CodeField, Declaration } from './model.js';

export function placeOf({ file, line }: Pick<Declaration, 'file' | 'line'>): string {
  return `${file}:${line}`;
}

/** Sentences on all that is wrong with a model, each with its place in the code. A rename that is only warned of counts. */
export function explain(verdict: Verdict): string[] {
  const { name, fields } = verdict.spec;
  switch (verdict.status) {
    case 'missing': {
      const wanted = fields.length > 0 ? ` It needs ${fields.map((field) => field.name).join(', ')}.` : '';
      return [`${name} is not in the code. ${verdict.cause ?? ''}`.trim() + wanted];
    }
    case 'unresolved':
      return [`${placeOf(verdict.code)} ${verdict.code.name} cannot be read: ${verdict.cause}`];
    case 'ambiguous': {
      const listed = verdict.candidates.map((code) => `${code.name} (${placeOf(code)})`).join(', ');
      return [`${name} has several declarations that disagree: ${listed}. ${howToPin(name, verdict.candidates[0])}`];
    }
    case 'match':
    case 'drift':
      return [
        ...(verdict.rename ? [explainRename(name, verdict.code)] : []),
        ...verdict.differences.flatMap((difference) => explainDifference(verdict.code, difference) ?? []),
      ];
  }
}

export function howToPin(name: string, code: Declaration | undefined): string {
  const pin = `${JSON.stringify(name)}: { "name": ${JSON.stringify(code?.name)}, "file": ${JSON.stringify(code?.file)} }`;
  return `Pin one under naming_enforcement.model_names: ${pin}`;
}

export function explainRename(name: string, code: Declaration): string {
  return `${placeOf(code)} ${code.name} is a rename of the spec's ${name}.`;
}

/** Undefined for what is no drift. */
export function explainDifference(model: Declaration, difference: Difference<CodeField>): string | undefined {
  const { name, top } = difference;
  const place = placeOf(top.code ?? model);
  switch (difference.kind) {
    case 'missing':
      return `${place} ${model.name} lacks the field ${name}.`;
    case 'extra':
      return `${place} ${model.name} has the field ${name}, which the spec does not.`;
    case 'renamed':
      return `${place} ${model.name} lacks the field ${name}, and has ${difference.code} in its place.`;
    case 'not-compared':
      return undefined;
    default:
      return `${place} ${model.name}.${name} is ${difference.code}, but the spec says ${difference.spec}.`;
  }
}

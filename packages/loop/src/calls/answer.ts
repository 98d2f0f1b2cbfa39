import { getNodeValue } from 'jsonc-parser';
import { findProblems, formatPath, parseJson, RalphError } from '#config';

export interface Form<T> {
  schema: object;
  /** What a schema cannot say, as sentences. It is given only answers that fit the schema. */
  check?: (answer: T) => string[] | Promise<string[]>;
}

/** The answer in an agent's text, or what is wrong with it. */
export async function readAnswer<T>(text: string, form: Form<T>): Promise<{ answer: T } | { problems: string[] }> {
  const found = findJson(text);
  if ('problems' in found) return found;
  const misfits = findProblems(form.schema, found.value).map(
    ({ path, message }) => `${formatPath(path) || 'The answer'} ${message}`,
  );
  const answer = found.value as T;
  const problems = misfits.length > 0 ? misfits : ((await form.check?.(answer)) ?? []);
  return problems.length > 0 ? { problems } : { answer };
}

/** Models wrap JSON in a code fence or in prose, however they are asked. Of several objects, the last is the answer. */
function findJson(text: string): { value: unknown } | { problems: string[] } {
  const fences = [...text.matchAll(/^[ \t]*(`{3,})[\w ]*\r?\n([^]*?)^[ \t]*\1[ \t]*\r?$/gm)]
    .map(([, , content = '']) => content)
    .filter((content) => /^\s*[{[]/.test(content));
  const starts = [...text.matchAll(/^\{/gm)].map(({ index }) => index).slice(-20);
  const end = text.lastIndexOf('}') + 1;
  const candidates = [
    ...(/^\s*(\{|\[\s*[{\]])/.test(text) ? [text] : []),
    ...fences.slice(-1),
    ...[...starts, text.search(/\{\s*"/)].filter((start) => start >= 0).map((start) => text.slice(start, end)),
  ].filter((candidate) => candidate !== '');
  let problem: string | undefined;
  for (const candidate of candidates) {
    try {
      // The parser's objects have no prototype, which ajv's comparisons need.
      return { value: JSON.parse(JSON.stringify(getNodeValue(parseJson('The answer', candidate, 'an object')))) };
    } catch (error) {
      if (!(error instanceof RalphError)) throw error;
      problem ??= error.message.replace(' Fix the file and run again.', '');
    }
  }
  return { problems: [problem ?? 'The answer holds no JSON object.'] };
}

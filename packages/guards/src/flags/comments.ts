import { isCode, isJavaScript } from '../paths.js';
import { fingerprintOf, statementsOf } from '../python/statements.js';
import { lexemesOf } from '../text/lexemes.js';

/** Whether two texts of a file differ in nothing but comments and layout. */
export async function changesOnlyComments(path: string, before: string, after: string): Promise<boolean> {
  if (before === after) return true;
  if (isJavaScript(path)) {
    const { isSameProgram } = await import('../syntax/index.js');
    try {
      return isSameProgram({ path, text: before }, { path, text: after });
    } catch (error) {
      // A generated expression of thousands of terms is too deep to compare.
      if (error instanceof RangeError) return false;
      throw error;
    }
  }
  return withoutComments(path, before) === withoutComments(path, after);
}

function withoutComments(path: string, text: string): string {
  if (path.endsWith('.py')) return fingerprintOf(statementsOf(text));
  if (/\.((ba|z)?sh|ya?ml|toml)$/.test(path)) return text.replace(/^[ \t]*(#(?!!).*)?(\r?\n|$)/gm, '');
  if (/\.(html|vue|svelte|astro)$/.test(path)) return text.replace(/<!--[^]*?(-->|$(?![^]))\n?|^[ \t]*\/\/.*\n/gm, '');
  if (path.endsWith('.css')) return text.replace(/\/\*[^]*?(\*\/|$)\n?/g, '');
  if (!isCode(path)) return text;
  return lexemesOf(path, text)
    .flatMap((lexeme) => (lexeme.kind === 'comment' ? [] : lexeme.text))
    .join(' ');
}

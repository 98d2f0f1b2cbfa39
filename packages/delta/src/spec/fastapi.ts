import type { Context, Term } from './context.js';

type Named = Pick<Context, 'models' | 'glossary'>;

const ownSchemas = /^(HTTPValidationError|ValidationError|Body_\w+)$/;

/**
 * FastAPI adds schemas that no class declares, and makes up names for some classes. This leaves out the former, and
 * allows the code the names behind the latter.
 */
export function undoFastApi({ models, glossary }: Named): Named {
  if (!models.some(({ name }) => name === 'HTTPValidationError')) return { models, glossary };
  const declared = models.filter(({ name }) => !ownSchemas.test(name));
  const terms = declared.flatMap(({ name }): Term[] => {
    const inCode = className(name);
    return inCode === name ? [] : [{ primary: name, synonyms: [], aliasesInCode: [inCode] }];
  });
  return { models: declared, glossary: [...glossary, ...terms] };
}

/** `Trip-Input` is read and written differently, `Page_Trip_` is generic, and `app__old__Trip` shares its name. */
function className(name: string): string {
  return name
    .replace(/-(Input|Output)$/, '')
    .replace(/^([^_]+)_\w+_$/, '$1')
    .replace(/^[a-z_]\w*__(?=[A-Z][^_]*$)/, '');
}

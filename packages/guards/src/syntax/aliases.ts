import { ts } from 'ts-morph';
import { literalsIn } from './literals.js';
import { descendants, nameOf, parse, propertyOf, type Source } from './parse.js';
import { scopeWith, valueOf } from './scope.js';

const scope = scopeWith(new Map());

/** The aliases in the configuration of a bundler or a test runner. A target that is computed is its strings, joined. */
export function aliasesIn(source: Source): [name: string, target: string][] {
  const targetOf = (node: ts.Node): string => {
    const templates = descendants(node).filter(ts.isTemplateLiteralToken);
    return [...templates.map(({ text }) => text), ...literalsIn(node, scope)].join('/');
  };
  return descendants(parse(source))
    .flatMap((node) =>
      ts.isObjectLiteralExpression(node)
        ? ['alias', 'moduleNameMapper'].flatMap((key) => propertyOf(node, key) ?? [])
        : [],
    )
    .map((value) => valueOf(value, scope))
    .flatMap((aliases): [string, string][] => {
      if (ts.isObjectLiteralExpression(aliases)) {
        return aliases.properties
          .filter(ts.isPropertyAssignment)
          .map(({ name, initializer }) => [nameOf(name) ?? targetOf(name), targetOf(initializer)]);
      }
      return (ts.isArrayLiteralExpression(aliases) ? aliases.elements : []).flatMap((entry): [string, string][] => {
        const [find, replacement] = ['find', 'replacement'].map((key) => propertyOf(entry, key));
        return find && replacement ? [[nameOf(find) ?? find.getText(), targetOf(replacement)]] : [];
      });
    });
}

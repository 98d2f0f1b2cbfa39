import { ts } from 'ts-morph';
import { nameOf, parse, type Source } from './parse.js';

// Comments that tools obey.
const directives = /(?<=\/[/*][\s*]*)(@(ts|vitest|jest|jsx)\b|eslint\b|biome-ignore|(istanbul|[cv]8) ignore)[^\n*]*/g;

export const directivesIn = (text: string): string[] =>
  text.match(directives)?.map((directive) => directive.trim()) ?? [];

/** Whether two texts differ only in layout, quotes, semicolons, plain comments and the order of named imports. */
export function isSameProgram(a: Source, b: Source): boolean {
  const fingerprint = (source: Source) => {
    const statements = parse(source).statements.filter((statement) => !ts.isEmptyStatement(statement));
    const isNamedImport = (node: ts.Node) => ts.isImportDeclaration(node) && node.importClause !== undefined;
    return JSON.stringify([
      statements
        .filter(isNamedImport)
        .map((node) => canonical(node))
        .sort(),
      statements.filter((node) => !isNamedImport(node)).map((node) => canonical(node)),
      directivesIn(source.text),
    ]);
  };
  return fingerprint(a) === fingerprint(b);
}

/** A text that is the same for all layouts of a node. `replace` may give the text for any node within. */
export function canonical(node: ts.Node, replace?: (node: ts.Node) => string | undefined): string {
  const replaced = replace?.(node);
  if (replaced !== undefined) return replaced;
  if (ts.isParenthesizedExpression(node)) return canonical(node.expression, replace);
  if (ts.isParenthesizedTypeNode(node)) return canonical(node.type, replace);
  if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node)) return node.text;
  if (ts.isJsxText(node)) return node.text.replace(/\s*\n\s*/g, ' ').trim();
  if (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) return JSON.stringify(node.text);
  if (ts.isLiteralExpression(node)) return node.text;
  if (ts.isPropertyAssignment(node) && nameOf(node.name) !== undefined) {
    return `${JSON.stringify(nameOf(node.name))}:${canonical(node.initializer, replace)}`;
  }

  const parts: string[] = [];
  node.forEachChild((child) => {
    if (!ts.isEmptyStatement(child) || !ts.isBlock(node)) parts.push(canonical(child, replace));
  });
  if (ts.isNamedImports(node)) parts.sort();
  return `<${node.kind}${detailOf(node)} ${parts.filter(Boolean).join(' ')}>`;
}

/** What a node holds besides its children. */
function detailOf(node: ts.Node): string {
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node) || ts.isTypeOperatorNode(node))
    return `/${node.operator}`;
  if (ts.isVariableDeclarationList(node)) return `/${node.flags & ts.NodeFlags.BlockScoped}`;
  if (ts.isForStatement(node)) return `/${[node.initializer, node.condition].map(Boolean).join()}`;
  return '';
}

import { ts } from 'ts-morph';
import type { Chain } from './chain.js';
import { isHollow } from './claims.js';
import { rowsOf, truthOf } from './constants.js';
import { worst } from './flow.js';
import type { Doubt } from './model.js';
import { isFunction, propertyOf, type FunctionNode } from './parse.js';
import { declarationOf, valueOf, type Scope } from './scope.js';

/** A call that declares a test or a group of them. */
export interface Declaration {
  kind: 'test' | 'group';
  title: string;
  body?: FunctionNode;
  skip: Doubt;
  isFocused: boolean;
  isPlanned: boolean;
  /** Its body is a function from another file. */
  isOutOfSight: boolean;
  /** The arguments of the body for each run. Undefined when the table cannot be read. */
  rows: (readonly ts.Node[])[] | undefined;
  /** Its rows are counted, but their values are not read. */
  isTemplateTable: boolean;
}

// Any other member is a modifier, since libraries and workspaces add their own: `it.effect`, `it.injectable`.
const declaresNothing =
  /^((before|after|around)(Each|All)?|step|use|configure|slow|setTimeout|info|expect|mock|scoped)$/;

export function declarationIn(call: ts.CallExpression, chain: Chain, scope: Scope): Declaration | undefined {
  const isNested = /^(t|Deno)$/.test(chain.links[0]?.name ?? '');
  const [head, ...rest] = chain.links.slice(isNested ? 1 : 0);
  const [, prefix, word] = /^([xf]?)(it|test|specify|describe|suite|context)$/.exec(head?.name ?? '') ?? [];
  const last = chain.links.at(-1);
  const args = call.arguments.map((argument) => valueOf(argument, scope));
  const [first] = args;
  if (!word || !first || rest.some(({ name }) => declaresNothing.test(name))) return undefined;
  if (last?.args === call.arguments && /^(each|for|skipIf|runIf|if|extend|prop)$/.test(last.name)) return undefined;
  // A wrapper such as `fakeAsync(() => …)` holds the body.
  const body = args
    .flatMap((arg) => (arg !== first && ts.isCallExpression(arg) ? arg.arguments : [arg]))
    .findLast(isFunction);
  const isTitled = ts.isStringLiteralLike(first) || ts.isTemplateExpression(first);
  if (!isTitled && (!body || (body === first && rest.length > 0 && !/^(only|skip)$/.test(last?.name ?? ''))))
    return undefined;
  // A variable may be called `context` or `test` too.
  if (!body && !rest.every(({ name }) => /^(only|skip|todo|fixme|each|for|concurrent)$/.test(name))) return undefined;

  const has = (pattern: RegExp) => rest.find(({ name }) => pattern.test(name));
  const option = (name: string) => args.map((arg) => propertyOf(arg, name)).find(Boolean);
  const skipWhen = (condition: ts.Node | undefined, outcome = true): Doubt => {
    const truth = condition ? truthOf(condition, scope) : !outcome;
    return truth === undefined ? 1 : truth === outcome ? 2 : 0;
  };
  const isOff = prefix === 'x' || has(/^(skip|todo|fails|failing|fail|fixme)$/) !== undefined;
  const only = option('only');
  const table = has(/^(each|for)$/);
  return {
    kind: /^(describe|suite|context)$/.test(word) || has(/^describe$/) ? 'group' : 'test',
    title: ts.isStringLiteralLike(first) ? first.text : first === body ? '' : first.getText().replace(/^`|`$/g, ''),
    body,
    skip: worst(
      isOff ? (chain.isConditional ? 1 : 2) : 0,
      args.length < 2 && !body ? 2 : 0,
      isHollow(valueOf(chain.root, scope)) ? 2 : 0,
      skipWhen(has(/^skipIf$/)?.args?.[0]),
      skipWhen(has(/^(runIf|if)$/)?.args?.[0], false),
      ...['skip', 'todo', 'fails', 'ignore'].map((name) => skipWhen(option(name))),
    ),
    isPlanned: has(/^todo$/) !== undefined || skipWhen(option('todo')) > 0,
    isOutOfSight: !body && args.length > 1,
    isFocused: prefix === 'f' || has(/^only$/) !== undefined || (only !== undefined && truthOf(only, scope) !== false),
    isTemplateTable: table?.args?.some(ts.isTemplateExpression) ?? false,
    rows: table?.args?.[0] ? argumentRows(table.args[0], table.name === 'each', scope) : [[]],
  };
}

function argumentRows(table: ts.Node, spreads: boolean, scope: Scope): Declaration['rows'] {
  if (ts.isTemplateExpression(table)) {
    const columns = table.head.text.split('|').length;
    return Array.from({ length: Math.floor(table.templateSpans.length / columns) }, () => []);
  }
  return rowsOf(table, scope)?.map((row) => {
    const value = valueOf(row, scope);
    return spreads && ts.isArrayLiteralExpression(value) ? value.elements : [value];
  });
}

/** How surely a call such as `t.skip()`, `this.skip()` or `test.fixme(isWebkit)` skips what it stands in. */
export function skipBy({ root, links }: Chain, scope: Scope): Doubt {
  const last = links.at(-1);
  if (!last?.args || links.length > 2 || !/^(skip|todo|fixme|pending)$/.test(last.name)) return 0;
  const declaration = ts.isIdentifier(root) ? declarationOf(root) : undefined;
  const owner = ts.findAncestor(declaration, ts.isParameter)?.parent.parent;
  const isContext =
    owner !== undefined && ts.isCallExpression(owner) && /^(t\.)?(it|test|beforeEach)\b/.test(owner.getText());
  if (!isContext && !/^(this|test|pending)$/.test(links[0]?.name ?? '')) return 0;
  const [condition] = last.args;
  // `test.todo('title')` declares a test of its own.
  if (links[0]?.name === 'test' && condition && ts.isStringLiteralLike(condition)) return 0;
  const truth = condition ? truthOf(condition, scope) : true;
  return truth === undefined ? 1 : truth ? 2 : 0;
}

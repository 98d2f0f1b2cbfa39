import { createRequire } from 'node:module';
import type * as morph from 'ts-morph';

interface Common {
  ts: typeof morph.ts;
  getLibFiles: () => { fileName: string; text: string }[];
}

// `import 'ts-morph'` would take nearly twice as long: Node searches its CommonJS for exports, and only its compiler is used.
const entry = createRequire(import.meta.url).resolve('ts-morph');
const common = createRequire(entry)('@ts-morph/common') as Common;

export const ts: Common['ts'] = common.ts;
export const { getLibFiles } = common;

// What `require` gives has no types inside it, so those in use are listed.
// eslint-disable-next-line @typescript-eslint/no-namespace
export declare namespace ts {
  type BindingName = morph.ts.BindingName;
  type CallExpression = morph.ts.CallExpression;
  type ClassDeclaration = morph.ts.ClassDeclaration;
  type CompilerHost = morph.ts.CompilerHost;
  type CompilerOptions = morph.ts.CompilerOptions;
  type Declaration = morph.ts.Declaration;
  type DeclarationStatement = morph.ts.DeclarationStatement;
  type Decorator = morph.ts.Decorator;
  type DiagnosticWithLocation = morph.ts.DiagnosticWithLocation;
  type ExportSpecifier = morph.ts.ExportSpecifier;
  type Expression = morph.ts.Expression;
  type ExtendedConfigCacheEntry = morph.ts.ExtendedConfigCacheEntry;
  type Identifier = morph.ts.Identifier;
  type ImportClause = morph.ts.ImportClause;
  type ImportSpecifier = morph.ts.ImportSpecifier;
  type JSDoc = morph.ts.JSDoc;
  type ModuleResolutionCache = morph.ts.ModuleResolutionCache;
  type ModuleResolutionHost = morph.ts.ModuleResolutionHost;
  type NamedDeclaration = morph.ts.NamedDeclaration;
  type NewExpression = morph.ts.NewExpression;
  type Node = morph.ts.Node;
  type ObjectLiteralElement = morph.ts.ObjectLiteralElement;
  type ObjectLiteralElementLike = morph.ts.ObjectLiteralElementLike;
  type ObjectType = morph.ts.ObjectType;
  type PackageJsonInfoCache = morph.ts.PackageJsonInfoCache;
  type ParseConfigHost = morph.ts.ParseConfigHost;
  type ParsedCommandLine = morph.ts.ParsedCommandLine;
  type PropertyDeclaration = morph.ts.PropertyDeclaration;
  type PropertyName = morph.ts.PropertyName;
  type ResolvedModuleFull = morph.ts.ResolvedModuleFull;
  type SourceFile = morph.ts.SourceFile;
  type Statement = morph.ts.Statement;
  type StringLiteralLike = morph.ts.StringLiteralLike;
  type Symbol = morph.ts.Symbol;
  type SyntaxKind = morph.ts.SyntaxKind;
  type Type = morph.ts.Type;
  type TypeChecker = morph.ts.TypeChecker;
  type TypeFlags = morph.ts.TypeFlags;
  type TypeReference = morph.ts.TypeReference;
}

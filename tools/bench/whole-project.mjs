// The plain way to the same fields, which shares no code with the validator. It asks for no diagnostics and looks at no
// type but the models'. It runs in the workspace's folder.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { Project } from 'ts-morph';
import { report } from './report.mjs';

const project = new Project({ tsConfigFilePath: 'tsconfig.json' });
const names = Object.keys(JSON.parse(readFileSync('CONTEXT.json', 'utf8')).models);
const mention = new RegExp(`\\b(${names.join('|')})\\b`);
const models = project
  .getSourceFiles()
  .filter((file) => mention.test(file.getFullText()))
  .flatMap((file) => [...file.getInterfaces(), ...file.getTypeAliases(), ...file.getClasses()])
  .filter((node) => names.includes(node.getName() ?? ''));

report(
  models.flatMap((node) =>
    node
      .getType()
      .getProperties()
      .map((property) => {
        const type = property.getTypeAtLocation(node);
        const [declaration = node] = property.getDeclarations();
        return {
          model: node.getName() ?? '',
          name: property.getName(),
          type: type.getNonNullableType().getText(node),
          optional: property.isOptional(),
          nullable: type.getUnionTypes().some((option) => option.isNull()),
          file: posix.relative(process.cwd(), declaration.getSourceFile().getFilePath()),
          line: declaration.getStartLineNumber(),
        };
      }),
  ),
);

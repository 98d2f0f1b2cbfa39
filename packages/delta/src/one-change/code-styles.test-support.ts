import { type Abilities, capital, type Column, type Model, type Presence, type Type } from './cases.test-support.js';

export interface CodeStyle extends Abilities {
  file: string;
  header?: string;
  print: (model: Model) => string;
}

/** How a style writes a field. `$name`, `$type`, `$values`, `$union` and `$Enum` are filled in. */
interface Templates {
  types: Record<Type, string>;
  presences: Partial<Record<Presence, string>>;
}

function style(file: string, header: string, templates: Templates, print: Printer, isSnakeCase = false): CodeStyle {
  const line = (field: Column): string =>
    (templates.presences[field.presence] ?? '')
      .replace('$type', templates.types[field.type])
      .replaceAll('$name', field.name)
      .replace('$values', field.values.map((value) => `'${value}'`).join(', '))
      .replace('$union', field.values.map((value) => `'${value}'`).join(' | '))
      .replace('$literals', field.values.map((value) => `Type.Literal('${value}')`).join(', '))
      .replace('$Enum', enumName(field));
  return {
    file,
    header,
    isSnakeCase,
    presences: Object.keys(templates.presences) as Presence[],
    print: (model) => print(model.name, model.fields.map(line), model),
  };
}

/** Styles that can compose models take the first field from a base. */
type Printer = (name: string, lines: string[], model: Model) => string;

const enumName = ({ name }: Column): string => `${capital(name)}Choice`;
const enumsOf = ({ fields }: Model): Column[] => fields.filter(({ type }) => type === 'enum');
const braces = (lines: (string | undefined)[]): string => `{\n${lines.map((line) => `  ${line}\n`).join('')}}`;
const indented = (lines: (string | undefined)[]): string => lines.map((line) => `\n    ${line}`).join('');

const typescript: Templates = {
  types: { string: 'string', number: 'number', boolean: 'boolean', date: 'Date', enum: '$union', list: 'string[]' },
  presences: { required: '$name: $type;', optional: '$name?: $type;', nullable: '$name: $type | null;' },
};

const typeorm: Templates = {
  types: typescript.types,
  presences: { required: '@Column() $name!: $type;', nullable: '@Column({ nullable: true }) $name!: $type | null;' },
};

const zod: Templates = {
  types: {
    string: 'z.string().min(1)',
    number: 'z.number().int()',
    boolean: 'z.boolean()',
    date: 'z.date()',
    enum: 'z.enum([$values])',
    list: 'z.array(z.string())',
  },
  presences: { required: '$name: $type,', optional: '$name: $type.optional(),', nullable: '$name: $type.nullable(),' },
};

const valibot: Templates = {
  types: {
    string: 'v.pipe(v.string(), v.email())',
    number: 'v.number()',
    boolean: 'v.boolean()',
    date: 'v.date()',
    enum: 'v.picklist([$values])',
    list: 'v.array(v.string())',
  },
  presences: {
    required: '$name: $type,',
    optional: '$name: v.optional($type),',
    nullable: '$name: v.nullable($type),',
  },
};

const arktype: Templates = {
  types: typescript.types,
  presences: { required: '$name: "$type",', optional: '"$name?": "$type",', nullable: '$name: "$type | null",' },
};

const typebox: Templates = {
  types: {
    string: 'Type.String()',
    number: 'Type.Integer()',
    boolean: 'Type.Boolean()',
    date: 'Type.Date()',
    enum: 'Type.Union([$literals])',
    list: 'Type.Array(Type.String())',
  },
  presences: {
    required: '$name: $type,',
    optional: '$name: Type.Optional($type),',
    nullable: '$name: Type.Union([$type, Type.Null()]),',
  },
};

const drizzle: Templates = {
  types: {
    string: 'pg.text()',
    number: 'pg.integer()',
    boolean: 'pg.boolean()',
    date: 'pg.timestamp()',
    enum: 'pg.text({ enum: [$values] })',
    list: 'pg.text().array()',
  },
  presences: { required: '$name: $type.notNull(),', nullable: '$name: $type,' },
};

const mongoose: Templates = {
  types: {
    string: 'String',
    number: 'Number',
    boolean: 'Boolean',
    date: 'Date',
    enum: 'String, enum: [$values]',
    list: '[String]',
  },
  presences: { required: '$name: { type: $type, required: true },', optional: '$name: { type: $type },' },
};

const prisma: Templates = {
  types: { string: 'String', number: 'Int', boolean: 'Boolean', date: 'DateTime', enum: '$Enum', list: 'String[]' },
  presences: { required: '$name $type', nullable: '$name $type?' },
};

const pydantic: Templates = {
  types: {
    string: 'str',
    number: 'int',
    boolean: 'bool',
    date: 'datetime',
    enum: 'Literal[$values]',
    list: 'list[str]',
  },
  presences: { required: '$name: $type', nullable: '$name: $type | None' },
};

const sqlmodel: Templates = {
  types: { ...pydantic.types, enum: '$Enum' },
  presences: { required: '$name: $type = Field(index=True)', nullable: '$name: Optional[$type] = Field(default=None)' },
};

const python = 'from datetime import datetime\nfrom enum import Enum\nfrom typing import Literal, Optional\n';

const printZod: Printer = (name, [first, ...rest]) =>
  `const ${name}Base = z.object(${braces([first])});\nexport const ${name} = ${name}Base.extend(${braces(rest)});`;

const printPython =
  (decorator: string, root: string, keywords = ''): Printer =>
  (name, [first, ...rest]) =>
    `${decorator}class ${name}Base${root}:${indented([first])}\n` +
    `${decorator}class ${name}(${name}Base${keywords}):${indented(rest)}`;

export const codeStyles: Record<string, CodeStyle> = {
  interface: style(
    'interface.ts',
    '',
    typescript,
    (name, [first, ...rest]) =>
      `interface ${name}Base ${braces([first])}\nexport interface ${name} extends ${name}Base ${braces(rest)}`,
  ),
  alias: style(
    'alias.ts',
    '',
    typescript,
    (name, [first, ...rest]) =>
      `type ${name}Base = ${braces([first, 'gone: 1;'])};\n` +
      `export type ${name} = Omit<${name}Base, 'gone'> & ${braces(rest)};`,
  ),
  class: style(
    'class.ts',
    '',
    typescript,
    (name, [first = '', ...rest]) =>
      `export class ${name} ${braces([...rest, 'private cache = 1;', `constructor(readonly ${first.slice(0, -1)}) {}`])}`,
  ),
  TypeORM: style(
    'typeorm.ts',
    "import { BaseEntity, Column, Entity } from 'typeorm';",
    typeorm,
    (name, lines) => `@Entity()\nexport class ${name} extends BaseEntity ${braces(lines)}`,
  ),
  'zod 3': style('zod3.ts', "import { z } from 'zod3';", zod, printZod),
  'zod 4': style('zod4.ts', "import { z } from 'zod';", zod, printZod),
  valibot: style(
    'valibot.ts',
    "import * as v from 'valibot';",
    valibot,
    (name, lines) => `export const ${name} = v.object(${braces(lines)});`,
  ),
  arktype: style(
    'arktype.ts',
    "import { type } from 'arktype';",
    arktype,
    (name, lines) => `export const ${name} = type(${braces(lines)});`,
  ),
  TypeBox: style(
    'typebox.ts',
    "import { Type } from '@sinclair/typebox';",
    typebox,
    (name, lines) => `export const ${name} = Type.Object(${braces(lines)});`,
  ),
  drizzle: style(
    'drizzle.ts',
    "import * as pg from 'drizzle-orm/pg-core';",
    drizzle,
    (name, lines) => `export const ${name} = pg.pgTable('${name.toLowerCase()}', ${braces(lines)});`,
  ),
  mongoose: style(
    'mongoose.ts',
    "import { Schema } from 'mongoose';",
    mongoose,
    (name, lines) => `export const ${name} = new Schema(${braces(lines)});`,
  ),
  Prisma: style('schema.prisma', '', prisma, (name, lines, model) =>
    [
      `model ${name} ${braces(lines)}`,
      ...enumsOf(model).map((field) => `enum ${enumName(field)} ${braces(field.values)}`),
    ].join('\n'),
  ),
  Pydantic: style('wire.py', `${python}from pydantic import BaseModel`, pydantic, printPython('', '(BaseModel)'), true),
  SQLModel: style(
    'tables.py',
    `${python}from sqlmodel import Field, SQLModel`,
    sqlmodel,
    (name, lines, model) =>
      [
        ...enumsOf(model).map(
          (field) => `class ${enumName(field)}(str, Enum):${indented(field.values.map((one) => `${one} = "${one}"`))}`,
        ),
        printPython('', '(SQLModel)', ', table=True')(name, lines, model),
      ].join('\n'),
    true,
  ),
  dataclass: style(
    'plain.py',
    `${python}from dataclasses import dataclass`,
    pydantic,
    printPython('@dataclass\n', ''),
    true,
  ),
};

/** The part of JSON Schema that the reference shows. */
export interface Schema {
  description?: string;
  type?: string | string[];
  tsType?: string;
  enum?: unknown[];
  default?: unknown;
  hidden?: boolean;
  alias?: string;
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: boolean | Schema;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  definitions?: Record<string, Schema>;
  $ref?: string;
  $default?: { $source: string };
}

export interface Row {
  /** Markdown, as is `type`. */
  name: string;
  type: string;
  schema: Schema;
  required?: boolean;
}

/** A description that ends in "Default: …" gives that part to the column of defaults. */
export function table(heading: string, rows: Row[]): string {
  const lines = rows.map(({ name, type, schema, required }) => {
    const [meaning, stated] = (schema.description ?? '').split(/\s*\bDefault: /);
    if (!meaning) throw new Error(`${name} needs a description in its schema, for docs/reference.md.`);
    const fallback = stated?.replace(/\.$/, '') ?? JSON.stringify(schema.default) ?? '';
    return [name, type, required ? 'required' : prose(fallback), prose(meaning)];
  });
  return markdownTable([heading, 'Type', 'Default', 'Meaning'], lines);
}

export function markdownTable(headings: string[], rows: string[][]): string {
  return [headings, headings.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
}

/** Descriptions are plain text, since `--help` and editors show them too. Here their literals become code. */
export function prose(text: string): string {
  const literal = /(`[^`]+`|(?<!\w)'[^']+'(?!\w)|(?<![\w-])--[\w-]+(?:=\S*[^\s.,])?|<\w+>|~\/\S*\w)/;
  return text
    .split(literal)
    .map((part, index) => {
      if (index % 2 === 0) return part.replace(/[<*[\\]/g, '\\$&');
      return part.startsWith('`') ? part : `\`${part}\``;
    })
    .join('');
}

export function alternativesOf(schema: Schema): Schema[] {
  return schema.anyOf ?? schema.oneOf ?? schema.allOf ?? [];
}

/** The type in words. `follow` says what a `$ref` is called, or gives the schema that it points at. */
export function typeOf(schema: Schema, follow: (ref: string) => string | Schema = (ref) => ref): string {
  if (schema.$ref) {
    const target = follow(schema.$ref);
    return typeof target === 'string' ? target : typeOf(target, follow);
  }
  if (schema.enum)
    return either(schema.enum.map((value) => `\`${typeof value === 'string' ? `'${value}'` : String(value)}\``));
  const alternatives = alternativesOf(schema);
  if (alternatives.length > 0) return either(alternatives.map((one) => typeOf(one, follow)));
  if (schema.type === 'array') return schema.items ? `list of ${typeOf(schema.items, follow)}` : 'list';
  return schema.type ? either([schema.type].flat()) : schema.tsType?.includes('=>') ? 'function' : 'any';
}

function either(words: string[]): string {
  const all = [...new Set(words.flatMap((word) => word.split(/, | or /)))];
  return [all.slice(0, -1).join(', '), all.at(-1)].filter(Boolean).join(' or ');
}

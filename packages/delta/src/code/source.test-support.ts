import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describeShape } from '../compare/shapes.js';
import type { CodeField, CodeModel } from '../model.js';
import { Catalog } from './catalog.js';

/** Every model in these files, by name, with `#2` after a second of the same name. `paths` lead into envelopes. */
export async function readModels(
  files: Record<string, string | Buffer>,
  paths: Record<string, string[]> = {},
): Promise<Record<string, CodeModel>> {
  const root = mkdtempSync(join(tmpdir(), 'nx-ralph-source-'));
  try {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(join(root, file)), { recursive: true });
      writeFileSync(join(root, file), content);
    }
    const catalog = new Catalog({ root, tiers: [Object.keys(files)] });
    const wanted = catalog.find(Object.keys(files), (_, scan) =>
      scan().map((one) => ({ ...one, path: paths[one.name] })),
    );
    await catalog.read(wanted);
    return Object.fromEntries(
      catalog.models(wanted).map((model, at, all) => {
        const earlier = all.slice(0, at).filter(({ name }) => name === model.name).length;
        return [earlier === 0 ? model.name : `${model.name}#${earlier + 1}`, model];
      }),
    );
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

/** Each field as a line of words, such as `string, required, not null`, or else why the model is unresolved. */
export function outline(model: CodeModel | undefined): Record<string, string> | string | undefined {
  return model?.fields ? Object.fromEntries(model.fields.map((one) => [one.name, inWords(one)])) : model?.unresolved;
}

/** One text as editors on several systems save it. */
export function savedForms(text: string): [string, string | Buffer][] {
  const utf16 = Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
  return [
    ['a byte order mark', `\ufeff${text}`],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['tabs', text.replace(/^ +/gm, '\t')],
    ['trailing spaces and no last line end', text.replaceAll('\n', '  \n').trimEnd()],
    ['UTF-16', utf16],
    ['big-endian UTF-16', Buffer.from(utf16).swap16()],
    ['Windows-1252', Buffer.from(text, 'latin1')],
  ];
}

function inWords({ type, optional, nullable, aliases, incidental }: CodeField): string {
  return [
    type.kind === 'unknown' ? `unknown ${type.text}`.trim() : describeShape(type),
    optional === undefined ? [] : optional ? 'optional' : 'required',
    nullable === undefined ? [] : nullable ? 'nullable' : 'not null',
    aliases ? `also ${aliases.join(' ')}` : [],
    incidental ? 'incidental' : [],
  ]
    .flat()
    .join(', ');
}

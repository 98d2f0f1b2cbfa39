import { isUtf8 } from 'node:buffer';
import { decodeText } from '#config';

/** As `decodeText`, but quick for plain UTF-8, since it runs on every file in scope. */
export function fileText(bytes: Buffer): string {
  const isPlain = bytes[0] !== 0 && bytes[1] !== 0 && bytes[0] !== 0xef && isUtf8(bytes);
  return isPlain ? bytes.toString() : decodeText(bytes).text;
}

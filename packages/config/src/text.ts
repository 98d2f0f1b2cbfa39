export interface DecodedText {
  /** Without a byte-order mark. */
  text: string;
  /** Turns an edited text back into bytes, in the file's own encoding and with its own mark. */
  encode: (text: string) => Buffer;
}

/** Reads a text file as editors save it: UTF-8 or UTF-16 with or without a mark, or a one-byte code page. */
export function decodeText(bytes: Buffer): DecodedText {
  const isUtf16 = bytes.length > 1 && bytes.length % 2 === 0;
  const start = isUtf16 ? bytes.readUInt16BE(0) : 0x2020;
  if (isUtf16 && (start === 0xfffe || (start > 0 && bytes[1] === 0))) {
    return withMark(bytes.toString('utf16le'), (text) => Buffer.from(text, 'utf16le'));
  }
  if (isUtf16 && (start === 0xfeff || (start > 0 && bytes[0] === 0))) {
    return withMark(Buffer.from(bytes).swap16().toString('utf16le'), (text) => Buffer.from(text, 'utf16le').swap16());
  }
  const utf8 = bytes.toString('utf8');
  if (Buffer.from(utf8).equals(bytes)) return withMark(utf8, (text) => Buffer.from(text));
  return { text: Array.from(bytes, (byte) => windows1252[byte]).join(''), encode: encodeWindows1252 };
}

/** A position as `line:column`, both counted from 1. */
export function lineAndColumn(text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
  return `${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}

function withMark(text: string, encode: (text: string) => Buffer): DecodedText {
  if (!text.startsWith('\uFEFF')) return { text, encode };
  return { text: text.slice(1), encode: (edited) => encode(`\uFEFF${edited}`) };
}

// Node's TextDecoder reads this code page as Latin-1 in some versions, which loses the curly quotes.
const from0x80 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';
const windows1252 = Array.from({ length: 256 }, (_, byte) => from0x80[byte - 0x80] ?? String.fromCharCode(byte));
const bytesByCharacter = new Map(windows1252.map((character, byte) => [character, byte]));

function encodeWindows1252(text: string): Buffer {
  return Buffer.from(Array.from(text, (character) => bytesByCharacter.get(character) ?? 0x3f));
}

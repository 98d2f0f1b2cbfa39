import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createMask } from './secrets.js';

test.each([
  'ANTHROPIC_API_KEY',
  'GITHUB_TOKEN',
  'npm_config__authToken',
  'PGPASSWORD',
  'MYSQL_PWD',
  'DB_PASS',
  'JWT_SECRET',
  'SENTRY_DSN',
  'AUTHORIZATION',
  'privateKey',
])('the value of %s is masked', (name) => {
  expect(createMask({ [name]: 'a.b$&c+d' })('1 a.b$&c+d 2 a.b$&c+d')).toBe('1 *** 2 ***');
});

test.each(['PATH', 'PWD', 'OLDPWD', 'GIT_AUTHOR_NAME', 'SSH_AUTH_SOCK', 'TOKEN_FILE', 'MAX_TOKENS', 'KEYBOARD'])(
  'the value of %s is not masked',
  (name) => {
    expect(createMask({ [name]: 'ordinary' })('ordinary')).toBe('ordinary');
  },
);

test.each([
  ['a value too short to tell from a word', { AUTH: 'true', KEY: undefined }, 'true', 'true'],
  ["a URL's password", { DB: 'pg://me:s3cr@t!@db/x' }, 'pg://me:s3cr@t!@db/x', 'pg://me:***@db/x'],
  ["a URL's password once decoded", { DB: 'pg://me:s3cr%40t!@db' }, 'bad password s3cr@t!', 'bad password ***'],
  ['a value inside JSON', { KEY: 'a"b\\c-d' }, JSON.stringify(['a"b\\c-d']), '["***"]'],
  ['a key with other line ends', { KEY: 'line-one\nline-two' }, 'line-one\r\nline-two', '***\r\n***'],
  ['a value that holds another', { A_KEY: 'abcdef', B_KEY: 'abcdefghi' }, 'abcdefghi', '***'],
  ['two values that overlap', { A_KEY: 'abcdefgh', B_KEY: 'ghijklmn' }, 'abcdefghijklmn', '***'],
])('%s is handled', (_, env, text, masked) => {
  expect(createMask(env)(text)).toBe(masked);
});

test('a text is masked alike however it is split into pieces', () => {
  const secrets = ['abcabc', 'abcabcab!', 'b!😀xyz', 'cabxab'];
  const mask = createMask(Object.fromEntries(secrets.map((secret, index) => [`KEY_${index}`, secret])));
  const anyText = fc
    .array(fc.constantFrom(...secrets, 'a', 'ab', 'abc', '!', ' ', 'xab'))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(anyText, fc.array(fc.nat(40)), (text, cuts) => {
      const ends = [0, ...cuts.toSorted((a, b) => a - b), Infinity];
      const take = mask.stream();
      const pieces = ends.slice(1).map((end, index) => take(text.slice(ends[index], end)));
      expect(pieces.join('') + take('', true)).toBe(mask(text));
      expect(secrets.filter((secret) => mask(text).includes(secret))).toEqual([]);
    }),
    { seed: 6, numRuns: 1000 },
  );
});

test('a stream holds back only what may begin a secret', () => {
  const take = createMask({ KEY: 'hunter2' }).stream();
  expect([take('a hunt'), take('ing trip')]).toEqual(['a ', 'hunting trip']);
});

export interface Mask {
  (text: string): string;
  /** For text that arrives in pieces. It holds back an end that may be the start of a secret, until `last`. */
  stream(): (piece: string, last?: boolean) => string;
}

const secretName =
  /SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|TOKEN(?!S|IZER)|APIKEY|(^|_)(KEYS?|PASS|PAT|AUTH|DSN|COOKIE|WEBHOOK(_URL)?)($|_)/i;
const namesAPlace = /_(FILE|PATH|DIR|SOCK|SOCKET|HOST|PORT|ENABLED|TYPE|METHOD|PROVIDER)$/i;
// A shorter value, such as "true" or "admin", would blank out ordinary words.
const shortestSecret = 6;

/** Masks the values of secret-looking variables, and the password in any variable that holds a URL. */
export function createMask(...environments: Record<string, string | undefined>[]): Mask {
  const secrets = [...new Set(environments.flatMap((env) => Object.entries(env).flatMap(secretsIn)))]
    .filter((secret) => secret.length >= shortestSecret)
    .sort((a, b) => b.length - a.length);
  const mask = (text: string): string => secrets.reduce((masked, secret) => masked.replaceAll(secret, '***'), text);
  return Object.assign(mask, {
    stream() {
      let held = '';
      return (piece: string, last = false): string => {
        const text = mask(held + piece);
        const cut = last ? text.length : Math.min(text.length, ...secrets.map((secret) => openStart(text, secret)));
        held = text.slice(cut);
        return text.slice(0, cut);
      };
    },
  });
}

function secretsIn([name, value = '']: [string, string | undefined]): string[] {
  const password = /\w:\/\/[^\s:/@]*:([^\s/]+)@/.exec(value)?.[1];
  const isSecret = secretName.test(name) && !namesAPlace.test(name);
  const values = [...(password ? [password] : []), ...(isSecret ? [value.trim()] : [])];
  // Agent streams are JSON, and a terminal may end the lines of a key in another way.
  return values.flatMap((secret) => [
    secret,
    JSON.stringify(secret).slice(1, -1),
    ...(secret.includes('\n') ? secret.split(/\r?\n/) : []),
  ]);
}

/** Where the text ends with a beginning of the secret, or its length when it does not. */
function openStart(text: string, secret: string): number {
  const first = secret.charAt(0);
  let index = text.indexOf(first, Math.max(0, text.length - secret.length + 1));
  while (index >= 0 && !secret.startsWith(text.slice(index))) index = text.indexOf(first, index + 1);
  return index < 0 ? text.length : index;
}

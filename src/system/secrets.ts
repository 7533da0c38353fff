// Keeps keys and tokens out of what we store and show.

export type Masker = (text: string) => string;

const MASK = '[masked]';
/** Masking a value as short as `1` or `yes` would shred the text and protect nothing. */
const SHORTEST_SECRET = 4;

const SECRET_NAME =
  /secret|token(?!s|iz)|passw(or)?d|passphrase|credential|cookie|authorization|webhook|(api|access|private)key|(^|_)(keys?|pass|pwd|pw|pat|auth|dsn|jwt|bearer|salt)(_|$)/i;
/** Such names only point at a secret, or describe one. */
const HARMLESS_NAME = /^pwd$|_(file|path|dir|sock|type|count|limit|enabled)$/i;
const HARMLESS_VALUE = /^(true|false|none|null|\d{1,5})$/i;
const PASSWORD_IN_URL = /:\/\/[^\s/:@]*:([^\s/]+)@/;

/** The values of variables whose names look secret, and passwords inside any variable's URL. */
export function secretsInEnv(env: Record<string, string | undefined>): string[] {
  return Object.entries(env).flatMap(([name, value = '']) => {
    const words = name.replace(/([a-z])([A-Z])/g, '$1_$2').replaceAll('-', '_');
    const isSecret =
      SECRET_NAME.test(words) && !HARMLESS_NAME.test(words) && !HARMLESS_VALUE.test(value);
    return [isSecret ? value : '', PASSWORD_IN_URL.exec(value)?.[1] ?? ''].filter(Boolean);
  });
}

/** Replaces each secret: as it is, URL-encoded, or escaped for JSON. Mask before cutting text. */
export function maskerFor(secrets: Iterable<string>): Masker {
  const forms = [...new Set([...secrets].flatMap(partsOf).flatMap(formsOf))];
  if (forms.length === 0) return (text) => text;
  // Longest first, so that a secret which begins with another is masked whole.
  const pattern = new RegExp(
    forms
      .sort((a, b) => b.length - a.length)
      .map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
      .join('|'),
    'g',
  );
  return (text) => text.replace(pattern, MASK);
}

/** A token is often logged without its `Bearer`, and a key of many lines a line at a time. */
function partsOf(secret: string): string[] {
  const whole = secret.trim();
  const longLines = whole.split(/\s*\n\s*/).filter((line) => line.length >= 16);
  return [whole, whole.replace(/^(bearer|basic|token) +/i, ''), ...longLines].filter(
    (part) => part.length >= SHORTEST_SECRET,
  );
}

function formsOf(secret: string): string[] {
  const inJson = (text: string) => JSON.stringify(text).slice(1, -1);
  const hex = (character: string, digits: number) =>
    character.charCodeAt(0).toString(16).padStart(digits, '0');
  // A round trip through bytes replaces lone surrogates, on which the URL encoders throw.
  const text = Buffer.from(secret).toString();
  const component = encodeURIComponent(text);
  const inUrls = [
    component,
    component.replace(/[!'()*]/g, (character) => `%${hex(character, 2).toUpperCase()}`),
    encodeURI(text),
    new URLSearchParams({ '': text }).toString().slice(1),
  ];
  const json = inJson(secret);
  return [
    secret,
    ...inUrls,
    ...inUrls.map((form) => form.replace(/%[0-9A-F]{2}/g, (code) => code.toLowerCase())),
    json,
    inJson(json),
    // PHP escapes slashes, Python all that is not ASCII, and Go what HTML would read.
    json.replaceAll('/', '\\/'),
    ...[/[^ -~]/g, /[<>&]/g].map((escaped) => json.replace(escaped, (c) => `\\u${hex(c, 4)}`)),
  ];
}

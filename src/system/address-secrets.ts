const PARAMETER = /([?&#;])([\w.%[\]-]+)=([^&#;\s"'<>]+)/g;
const SECRET_NAME =
  /token|secret|passw|credential|signature|session|bypass|nonce|auth(?!or\b)|jwt|(^|[_.-]|api|access)(key|sig|sid|code|pass|otp)$/i;
/** Long, with letters and digits, and no word breaks or slashes: it reads as nothing but a key. */
const OPAQUE_VALUE = /^(?=.*\d)(?=.*[a-z])[\w=+-]{24,}$/i;
const JSON_WEB_TOKEN = /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g;
const CREDENTIALS = /(:\/\/)[^\s/@]+@/g;

const isSecret = (name: string, value: string) =>
  SECRET_NAME.test(name) || OPAQUE_VALUE.test(value);

/** Masks tokens that nobody told us of, in any address within `text`. */
export function maskAddresses(text: string): string {
  return text
    .replace(CREDENTIALS, '$1')
    .replace(JSON_WEB_TOKEN, '[masked]')
    .replace(PARAMETER, (whole, mark, name, value) =>
      isSecret(name, value) ? `${mark}${name}=[masked]` : whole,
    );
}

/** The secrets in an address that the user gave us, so that they can be masked wherever they go. */
export function secretsInAddress(address: string): string[] {
  const { username, password, searchParams } = new URL(address, 'http://site.invalid');
  const tokens = [...searchParams].filter(([name, value]) => isSecret(name, value));
  return [decodeURIComponent(password || username), ...tokens.map(([, value]) => value)];
}

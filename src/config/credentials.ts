// The config's headers and basic auth. They may name variables, so that it need hold no secret.
import { usageError } from '../system/errors.ts';
import type { Config } from './schema.ts';

type Credentials = Pick<Config, 'headers' | 'basicAuth'>;

/** With their variables filled in. */
export function credentialsOf(
  { headers, basicAuth }: Credentials,
  whenUnset = refuse,
): Credentials {
  const fill = (text: string) =>
    text.replace(/\$\$|\$\{(\w+)\}|(?<!\w)\$([A-Z_][A-Z\d_]*)\b/g, (_, braced, bare) => {
      const name = braced ?? bare;
      return name ? process.env[name] || whenUnset(name) : '$';
    });
  return {
    headers: Object.fromEntries(Object.entries(headers).map(([name, text]) => [name, fill(text)])),
    basicAuth: basicAuth && {
      username: fill(basicAuth.username),
      password: fill(basicAuth.password),
    },
  };
}

/** What a server that logs its requests would print of them. */
export function secretsInCredentials(config: Credentials): string[] {
  const { headers, basicAuth } = credentialsOf(config, (name) => `$${name}`);
  if (!basicAuth) return Object.values(headers);
  const { username, password } = basicAuth;
  return [
    ...Object.values(headers),
    password,
    Buffer.from(`${username}:${password}`).toString('base64'),
  ];
}

function refuse(name: string): string {
  const nextStep = 'Set it, or write $$ for a plain $.';
  throw usageError('ENV_NOT_SET', `The config uses $${name}, which is not set.`, nextStep);
}

import { expect, test } from 'vitest';
import { maskerFor, secretsInEnv } from '../../src/system/secrets.ts';

test('picks the values that look secret, and no others', () => {
  const secret = {
    OPENAI_API_KEY: 'a-key',
    GITHUB_TOKEN: 'a-token',
    PGPASSWORD: 'a-password',
    npm_config__authToken: 'npm-token',
    DB_PASS: '12345678',
    STRIPE_SECRET_KEY: 'a-secret',
  };
  const plain = {
    PWD: '/home/me',
    PATH: '/bin',
    MAX_TOKENS: '100000',
    SSH_AUTH_SOCK: '/tmp/agent',
    GIT_AUTHOR_NAME: 'someone',
    USE_AUTH: 'true',
    KEYBOARD: 'qwerty',
  };
  const env = { ...secret, ...plain, DATABASE_URL: 'postgres://me:p@ss@localhost/db' };
  expect(secretsInEnv(env)).toEqual([...Object.values(secret), 'p@ss']);
});

test('masks a secret as it is, in a URL and in JSON', () => {
  const secret = 'pa ss/"wörd"+(1)';
  const mask = maskerFor([secret]);
  const forms = [
    secret,
    encodeURIComponent(secret),
    new URLSearchParams({ k: secret }).toString().slice(2),
    JSON.stringify(secret).slice(1, -1),
    'pa ss/\\"w\\u00f6rd\\"+(1)',
  ];
  for (const form of forms) expect(mask(`<${form}>`)).toBe('<[masked]>');
});

test('masks the longer of two secrets whole, and a token without its scheme', () => {
  const mask = maskerFor(['abcd', 'abcd-efgh', 'Bearer xyz123', '', '1']);
  expect(mask('abcd-efgh xyz123 1')).toBe('[masked] [masked] 1');
});

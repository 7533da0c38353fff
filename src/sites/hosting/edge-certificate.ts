import { createHash, createPublicKey, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stateDir } from '../../system/paths.ts';

export interface EdgeCertificate {
  /** The private key and the certificate. */
  pem: string;
  /** As Chromium's --ignore-certificate-errors-spki-list takes it. */
  keyHash: string;
}

/** One for the machine, so that a warm browser goes on trusting it. It is in no trust store. */
export async function edgeCertificate(): Promise<EdgeCertificate> {
  const file = join(stateDir('edge'), 'certificate-v1.pem');
  if (!existsSync(file)) await create(file);
  const pem = await readFile(file, 'utf8');
  const publicKey = createPublicKey(pem).export({ type: 'spki', format: 'der' });
  return { pem, keyHash: createHash('sha256').update(publicKey).digest('base64') };
}

async function create(file: string): Promise<void> {
  const { generate } = await import('selfsigned');
  const made = await generate([{ name: 'commonName', value: 'cwv-harness' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notAfterDate: new Date('2049-12-31'),
    extensions: [
      { name: 'basicConstraints', cA: false },
      { name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] },
    ],
  });
  const draft = `${file}.${randomUUID()}`;
  await writeFile(draft, `${made.private}\n${made.cert}\n`, { mode: 0o600 });
  // Unlike a rename, a link never replaces the key that a run beside us has just begun to use.
  await link(draft, file).catch((error) => {
    if (error.code !== 'EEXIST') throw error;
  });
  await rm(draft);
}

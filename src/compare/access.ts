// From the config to what the browser needs to get into a side, and what must then be kept secret.

import { resolve } from 'node:path';
import type { Browser } from 'playwright-core';
import { z } from 'zod';
import { movedTo, type StorageState, secretsInState, signIn } from '../browser/sign-in.ts';
import { headersFor, type SiteAccess } from '../browser/visit.ts';
import { credentialsOf } from '../config/credentials.ts';
import type { Project } from '../config/load.ts';
import type { SideName } from '../config/sides.ts';
import { maskAddresses, secretsInAddress } from '../system/address-secrets.ts';
import { cannotMeasure, messageOf, usageError } from '../system/errors.ts';
import { readText } from '../system/files.ts';
import { type Masker, maskerFor, secretsInEnv } from '../system/secrets.ts';

export async function readCredentials({ config, root }: Project) {
  const { headers, basicAuth } = credentialsOf(config);
  const { storageState } = config;
  return {
    headers,
    user: basicAuth && {
      username: encodeURIComponent(basicAuth.username),
      password: encodeURIComponent(basicAuth.password),
    },
    saved: storageState && (await readState(resolve(root, storageState))),
  };
}

export async function accessTo(
  browser: Browser,
  side: SideName,
  siteUrl: string,
  project: Project,
  signal = new AbortController().signal,
): Promise<SiteAccess> {
  const { config } = project;
  const { headers, user, saved } = await readCredentials(project);
  const access: SiteAccess = {
    url: Object.assign(new URL(siteUrl), user).href,
    headers,
    storageState: saved ? movedTo(siteUrl, saved) : undefined,
    block: config.block.map((pattern) => `*${pattern}*`),
    ignoreHttpsErrors: config.ignoreHttpsErrors,
    allowAnalytics: config.allowAnalytics,
  };
  if (!config.signIn) return access;
  const storageState = await signIn(browser, side, access, config.signIn, signal).catch((error) => {
    signal.throwIfAborted();
    const cause = maskerOf([access])(messageOf(error)).split('\n')[0];
    const nextStep = 'Check `signIn` in the config, and the account that it uses.';
    throw cannotMeasure('SIGN_IN_FAILED', `Signing in on the ${side} failed: ${cause}`, nextStep);
  });
  return { ...access, storageState };
}

/** Masks whatever gets us into these sites, secrets in our environment, and tokens in addresses. */
export function maskerOf(sites: SiteAccess[], moreSecrets: string[] = []): Masker {
  const mask = maskerFor([
    ...moreSecrets,
    ...secretsInEnv(process.env),
    ...sites.flatMap((site) => [
      ...secretsInAddress(site.url),
      ...Object.values(headersFor(site)).flatMap((value) => [
        value,
        ...(value.match(/(?<==)[^;=]{8,}/g) ?? []),
      ]),
      ...(site.storageState ? secretsInState(site.storageState) : []),
    ]),
  ]);
  return (text) => maskAddresses(mask(text));
}

const stateSchema = z.object({
  cookies: z
    .array(z.looseObject({ name: z.string(), value: z.string(), domain: z.string() }))
    .default([]),
  origins: z
    .array(
      z.looseObject({
        origin: z.url(),
        localStorage: z.array(z.object({ name: z.string(), value: z.string() })),
      }),
    )
    .default([]),
});

async function readState(file: string): Promise<StorageState> {
  try {
    return stateSchema.parse(JSON.parse(await readText(file))) as StorageState;
  } catch {
    // The parser's message would quote the file, and so its cookies.
    const nextStep = "Save it with Playwright's `context.storageState({ path })`.";
    throw usageError(
      'BAD_STORAGE_STATE',
      `${file} is missing, or is not a saved storage state.`,
      nextStep,
    );
  }
}

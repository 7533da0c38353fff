// The part of the config that says how to get into a site, and where its scenarios are.
import { z } from 'zod';
import type { Journey, PageTools } from './journey.ts';

const hook = <Hook>() =>
  z.custom<Hook>((value) => typeof value === 'function', 'Give a function, in cwv.config.ts.');

export const scenarioSettings = {
  scenarioDir: z
    .string()
    .min(1)
    .default('ab-tests')
    .describe('The folder that is searched for `*.abtest.ts` files.'),
  headers: z
    .record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/), z.string().regex(/^[^\r\n\0]*$/))
    .default({})
    .describe('Sent to the site under test only. `$NAME` in a value is read from the environment.'),
  basicAuth: z
    .strictObject({ username: z.string(), password: z.string() })
    .optional()
    .describe('Sent to the site under test only. `$NAME` is read from the environment.'),
  storageState: z
    .string()
    .optional()
    .describe(
      "A file saved by Playwright. Its cookies and local storage are moved to each side's origin.",
    ),
  signIn: hook<(tools: PageTools) => unknown>()
    .optional()
    .describe(
      'A function that signs in, once on each side. Every load starts with what it stored.',
    ),
  beforeNavigate: hook<NonNullable<Journey['beforeNavigate']>>()
    .optional()
    .describe('A function that runs before each load, to set a consent cookie for example.'),
  reset: hook<NonNullable<Journey['reset']>>()
    .optional()
    .describe(
      "A function that puts a side's data back, before each load of a scenario with steps.",
    ),
  block: z
    .array(z.string().min(1))
    .max(1000)
    .default([])
    .describe('Requests whose address holds one of these are blocked. `*` stands for any text.'),
};

// Reads what the user wrote: INTENT.md, and the front matter of hypothesis.md.
import { join } from 'node:path';
import parseDuration from 'parse-duration';
import { parse as parseYaml } from 'yaml';
import { z } from 'zod';
import { messageOf, usageError } from '../../system/errors.ts';
import { directionsOf, parseCriterion } from '../../verdict/variants/criteria.ts';
import type { LabMode } from '../../verdict/variants/result.ts';
import { DEFAULT_MAX_ROUNDS, LONGEST_TIMEOUT_MS, MOST_JOBS, MOST_ROUNDS } from '../limits.ts';
import { headingOf, readIfThere } from './folder.ts';
import type { Rules } from './trial-plan.ts';

/** A list, or its one item, or nothing. */
const list = z.preprocess((value) => [value ?? []].flat(), z.array(z.string()).max(100));

const settingsSchema = z.strictObject({
  criteria: list,
  higher: list,
  lower: list,
  cases: z.string().nullish(),
  repeats: z.int().min(1).max(100).default(1),
  rounds: z.int().min(1).max(MOST_ROUNDS).optional(),
  maxRounds: z.int().min(8).max(MOST_ROUNDS).default(DEFAULT_MAX_ROUNDS),
  jobs: z.int().min(1).max(MOST_JOBS).optional(),
  maxRuns: z.int().min(1).optional(),
  maxOutput: z.number().positive().optional(),
  timeout: z
    .preprocess(
      (value) => (typeof value === 'number' ? value * 1000 : parseDuration(String(value))),
      z.number('Give a time such as 90s or 10m').min(1).max(LONGEST_TIMEOUT_MS),
    )
    .optional(),
});

export type Settings = z.infer<typeof settingsSchema>;

/** What freezes at the first run. */
export type Terms = Pick<Settings, 'criteria' | 'higher' | 'lower'> & { mode: LabMode };

export async function readHypothesis(lab: string) {
  const intent = await readIfThere(join(lab, 'INTENT.md'));
  const text = await readIfThere(join(lab, 'hypothesis.md'));
  const [, frontMatter, claim = ''] = /^\s*--- *\n(.*?)^--- *$(.*)/ms.exec(text) ?? [];
  const settings = parseSettings(frontMatter);
  const { criteria, higher, lower } = settings;
  const terms: Terms = { criteria, higher, lower, mode: modeOf(intent) };
  return { question: headingOf(intent), intent, claim: claim.trim(), settings, terms };
}

export function rulesOf(terms: Omit<Terms, 'mode'>): Rules {
  const directions = directionsOf(terms);
  const criteria = terms.criteria.map((text) => {
    const criterion = parseCriterion(text, directions);
    if (criterion) return criterion;
    throw usageError(
      'BAD_CRITERION',
      `"${text}" cannot be read as a criterion.`,
      'Write one comparison on each line, like `accuracy >= 0.9`, `cost < v1`, `wallTime < 80% of v1` or `latency within 10% of v1`.',
    );
  });
  return { criteria, directions };
}

export function describeTerms({ criteria, higher, lower, mode }: Terms): string {
  const ways = [...higher.map((name) => `${name} higher`), ...lower.map((name) => `${name} lower`)];
  return `${criteria.join('; ')} (${[mode, ...ways].join(', ')})`;
}

function modeOf(intent: string): LabMode {
  const mode = /^[^\w#\n]*mode\W+(parallel|iterate)\b/im.exec(intent)?.[1];
  if (mode) return mode.toLowerCase() as LabMode;
  throw usageError(
    'BAD_INTENT',
    'INTENT.md names no mode.',
    'Add the line `Mode: parallel` or `Mode: iterate`.',
  );
}

function parseSettings(frontMatter: string | undefined): Settings {
  const refuse = (fault: string) =>
    usageError(
      'BAD_HYPOTHESIS',
      `hypothesis.md: ${fault}`,
      `It begins with YAML between two lines of ---. The keys are ${Object.keys(settingsSchema.shape).join(', ')}.`,
    );
  if (frontMatter === undefined) throw refuse('there is no front matter.');
  let data: unknown;
  try {
    // The line break stands for the opening ---, so that messages give the file's line numbers.
    data = parseYaml(`\n${frontMatter}`);
  } catch (error) {
    throw refuse(messageOf(error));
  }
  const parsed = settingsSchema.safeParse(data ?? {});
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => [...path, message].join(': '));
  throw refuse(`${faults.join('; ')}.`);
}

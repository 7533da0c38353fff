import { resolve } from 'node:path';
import { usageError } from '../system/errors.ts';
import { readText } from '../system/files.ts';
import { isFile, portablePath } from '../system/folders.ts';
import { wildcard } from '../system/patterns.ts';
import type { Scenario } from './load.ts';

/**
 * Keeps the scenarios that a filter names. It is a pattern, a comma-separated list of patterns,
 * a scenario file, or a text file with a pattern on each line.
 */
export async function filterScenarios<Named extends Pick<Scenario, 'name' | 'journey'>>(
  scenarios: Named[],
  filter: string,
  { cwd, root }: { cwd: string; root: string },
): Promise<Named[]> {
  const whole = scenarios.filter(({ name }) => name === filter);
  if (whole.length > 0) return whole;

  const kept = new Set<Named>();
  for (const term of await termsOf(filter, cwd)) {
    const file = portablePath(root, resolve(cwd, term));
    const inFile = scenarios.filter(
      ({ journey }) => journey.filePath && `/${journey.filePath}`.endsWith(`/${file}`),
    );
    const exact = scenarios.filter(({ name }) => name === term);
    const matching = [inFile, exact, scenarios.filter(({ name }) => matches(name, term))];
    const found = matching.find((list) => list.length > 0);
    if (!found) {
      const names = scenarios.slice(0, 20).map(({ name }) => `"${name}"`);
      throw usageError(
        'NO_SUCH_TEST',
        `No test matches "${term}".`,
        `Choose from ${names.join(', ')}.`,
      );
    }
    for (const scenario of found) kept.add(scenario);
  }
  return scenarios.filter((scenario) => kept.has(scenario));
}

async function termsOf(filter: string, cwd: string): Promise<string[]> {
  const path = resolve(cwd, filter);
  const isList = !/\.[cm]?[jt]s$/.test(filter) && isFile(path);
  const terms = isList ? (await readText(path)).split('\n') : filter.split(',');
  return terms.map((term) => term.trim()).filter(Boolean);
}

/** In any letter case, as plain text with `*` for anything, or else as a regular expression. */
function matches(name: string, term: string): boolean {
  try {
    return wildcard(term, 'i').test(name) || new RegExp(term, 'i').test(name);
  } catch {
    return false; // Plain text, such as "(beta", need not be a regular expression.
  }
}

// What `lab run` should measure next.
import { budgetOfTry, evenBudget } from '../../verdict/variants/result.ts';
import { isLadder, isUnchanged, type Lab, standings, triedSoFar } from './open-lab.ts';
import type { TrialRecord } from './record.ts';
import { criteriaFor, sidesFor } from './trial-plan.ts';

/** The last trial, if it was cut short and all that it measures is as it was. */
export function resumableTrial(lab: Lab): TrialRecord | undefined {
  const trial = lab.record.trials.at(-1);
  if (!trial || trial.results || trial.rounds !== lab.size.rounds) return undefined;
  return isUnchanged(lab, trial, Object.keys(trial.fingerprints)) ? trial : undefined;
}

/** The named variants, and those that their failure left unjudged. */
export function withBlocked(lab: Lab, names: string[] = []): Set<string> {
  const blocked = standings(lab).filter(({ result }) => names.includes(result?.blockedBy ?? ''));
  return new Set([...names, ...blocked.map(({ name }) => name)]);
}

/** A trial of the variants that have no verdict or are named in `again`; when iterating, of one. */
export function newTrial(lab: Lab, again: ReadonlySet<string>): TrialRecord | undefined {
  const variants = standings(lab);
  const first = variants[0]?.name ?? '';
  const pending = variants
    .filter(({ name, result }) => !result || again.has(name))
    .map(({ name }) => name);
  if (pending.length === 0) return undefined;

  // The first variant has to run beside the next one anyway, so they share a trial.
  const names =
    lab.terms.mode === 'parallel' ? pending : pending.slice(0, pending[0] === first ? 2 : 1);
  const position = variants.findIndex(({ name }) => name === names.at(-1));
  const best = variants.slice(0, position).findLast(({ result }) => result?.verdict === 'PASS');
  const baseline = (isLadder(lab) && !names.includes(first) && best?.name) || first;

  // A reference that no criterion judges is no try.
  const tries = names.filter((name) => criteriaFor(name, baseline, lab.rules).length > 0);
  const before = triedSoFar(lab);
  const isOpening = lab.terms.mode === 'parallel' && before === 0;
  const budget = (name: string) =>
    isOpening
      ? evenBudget(tries.length)
      : budgetOfTry(before + Math.max(0, tries.indexOf(name)) + 1);
  const sides = sidesFor(names, baseline, lab.rules);
  return {
    number: lab.record.trials.length + 1,
    judged: Object.fromEntries(names.map((name) => [name, budget(name)])),
    baseline,
    ...lab.size,
    tries: tries.length,
    fingerprints: Object.fromEntries(
      lab.variants.filter(({ name }) => sides.includes(name)).map((v) => [v.name, v.fingerprint]),
    ),
    caseFingerprint: lab.cases?.fingerprint ?? null,
  };
}

// A lab as it stands on disk: what was asked, what was measured, and what of that still counts.
import { join, resolve } from 'node:path';
import { BEST } from '../../verdict/variants/criteria.ts';
import { type LabResult, type LabVariant, outcomeOf } from '../../verdict/variants/result.ts';
import { type Case, scanCases } from './cases.ts';
import { headingOf, readIfThere, trace, variantNames } from './folder.ts';
import { describeTerms, readHypothesis, rulesOf } from './hypothesis.ts';
import { nextSteps } from './next-steps.ts';
import { readRecord, type TrialRecord } from './record.ts';
import { referencesOf } from './trial-plan.ts';
import { fingerprintOf } from './variant-files.ts';

export type Lab = Awaited<ReturnType<typeof openLab>>;

const EDITED = 'Criteria edited after they froze, to:';

export async function openLab(path: string, onCase?: (each: Case) => void) {
  const hypothesis = await readHypothesis(path);
  const { cases: caseFile, repeats, rounds, maxRounds } = hypothesis.settings;
  const record = await readRecord(path);
  const terms = record.frozen?.isFirm ? record.frozen.terms : hypothesis.terms;
  const cases = caseFile ? await scanCases(resolve(path, caseFile), onCase) : null;
  const variants = await Promise.all(
    variantNames(path).map(async (name) => ({
      name,
      readme: await readIfThere(join(path, name, 'README.md')),
      fingerprint: await fingerprintOf(join(path, name)),
    })),
  );
  return {
    path,
    hypothesis,
    record,
    terms,
    rules: rulesOf(terms),
    cases,
    variants,
    size: cases
      ? { rounds: cases.rows * repeats, stopsEarly: false }
      : { rounds: rounds ?? maxRounds, stopsEarly: !rounds },
    criteriaEdits: await recordEdits(path, describeTerms(terms), describeTerms(hypothesis.terms)),
  };
}

async function recordEdits(path: string, frozen: string, written: string): Promise<string[]> {
  const edits = async () =>
    (await readIfThere(join(path, 'STATUS.md')))
      .split('\n')
      .filter((line) => line.includes(EDITED))
      .map((line) => line.replace(/^- /, ''));
  if (written !== frozen && !(await edits()).at(-1)?.includes(written)) {
    trace(path, `${EDITED} ${written}. Verdicts still use: ${frozen}.`);
  }
  return edits();
}

/** Whether the cases and these variants are still as the trial found them. */
export function isUnchanged(lab: Lab, trial: TrialRecord, names: string[]): boolean {
  const { frozen } = lab.record;
  const fingerprint = (name: string) => lab.variants.find((v) => v.name === name)?.fingerprint;
  return (
    Boolean(frozen && describeTerms(frozen.terms) === describeTerms(lab.terms)) &&
    trial.caseFingerprint === (lab.cases?.fingerprint ?? null) &&
    names.every((name) => trial.fingerprints[name] === fingerprint(name))
  );
}

export function standings(lab: Lab): LabVariant[] {
  return lab.variants.map(({ name, readme }) => {
    const title = headingOf(readme).replace(/^v\d+\W*/, '');
    const without = (state: LabVariant['state']) => ({ name, title, state, result: null });
    const trial = lab.record.trials.findLast(({ judged }) => name in judged);
    if (!trial) return without('not run');
    const references = referencesOf(name, trial.baseline, lab.rules);
    if (!isUnchanged(lab, trial, [name, ...references])) return without('changed');
    const result = trial.results?.[name];
    if (!result) return without('unfinished');
    // A larger plan reopens only what the smaller one could not settle.
    const isReopened = result.verdict === 'CONCERNS' && lab.size.rounds > trial.rounds;
    return isReopened ? without('changed') : { name, title, state: 'measured', result };
  });
}

export const isLadder = ({ rules }: Lab) =>
  rules.criteria.some(({ reference }) => reference === BEST);

export const triedSoFar = ({ record }: Lab) =>
  record.trials.reduce((count, { tries }) => count + tries, 0);

export function resultOf(lab: Lab, cwd: string): LabResult {
  const variants = standings(lab);
  const result: Omit<LabResult, 'nextSteps'> = {
    schemaVersion: 1,
    ...outcomeOf(variants, isLadder(lab)),
    path: lab.path,
    question: lab.hypothesis.question,
    mode: lab.terms.mode,
    criteria: lab.terms.criteria,
    frozenAt: lab.record.frozen?.at ?? null,
    criteriaEdits: lab.criteriaEdits,
    evidence: lab.cases ? 'case' : 'round',
    tried: triedSoFar(lab),
    variants,
    reportPath: join(lab.path, 'REPORT.html'),
  };
  return { ...result, nextSteps: nextSteps(result, cwd) };
}

// Sides that can be compared, but probably not with the meaning that the user has in mind.
import type { Problem } from '../system/errors.ts';
import { contentsOf } from './building/snapshot.ts';
import { detectApp } from './detection/frameworks.ts';
import { planOf, type Target } from './targets.ts';

export async function warningsOn(targets: Target[]): Promise<Problem[]> {
  const [baseline, candidate] = targets.map(planOf);
  const warnings: Problem[] = [];
  if (baseline && candidate && contentsOf(baseline.snapshot) === contentsOf(candidate.snapshot)) {
    warnings.push({
      code: 'SAME_FILES',
      message: `The baseline (${baseline.label}) and the candidate (${candidate.label}) have the same files, so this compares a build with itself.`,
      nextStep:
        'To measure a change that is already committed, name an earlier baseline, such as HEAD~1.',
    });
  }
  if ((baseline ?? candidate)?.variables.NODE_ENV === 'development') {
    warnings.push({
      code: 'DEVELOPMENT_MODE',
      message: 'The config or its env file sets NODE_ENV=development, which is not what users get.',
      nextStep: 'Set NODE_ENV to "production" under "serve.env".',
    });
  }
  for (const target of targets) {
    if (target.kind !== 'folder' || target.page) continue;
    const app = await detectApp(target.dir).catch(() => null);
    if (!app?.framework || app.framework === 'static') continue;
    warnings.push({
      code: 'UNBUILT_FOLDER',
      message: `${target.label} holds the sources of a ${app.title} app, and a folder is served as it is.`,
      nextStep: 'Name the folder that its build writes, or a git ref.',
    });
  }
  return warnings;
}

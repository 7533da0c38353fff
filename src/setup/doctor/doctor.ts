// Tries everything that a comparison needs, and says how to fix what does not work.
import {
  commandIn,
  type PackageManager,
  packageManagerOf,
} from '../../sites/detection/packages.ts';
import { withCleanup } from '../../system/cleanup.ts';
import { type RunContext, runContext } from '../../system/context.ts';
import { toProblem } from '../../system/errors.ts';
import type { DoctorResult, Finding } from '../../verdict/setup.ts';
import type { Check, Examination } from './check.ts';
import { fieldCheck } from './field-check.ts';
import { configCheck, gitCheck, pagesCheck, sidesCheck } from './project-checks.ts';
import { browserCheck, noiseCheck, versionCheck } from './tool-checks.ts';

/** In order: a check may use what earlier ones have put in the examination. */
const CHECKS: Check[] = [
  versionCheck,
  browserCheck,
  noiseCheck,
  configCheck,
  gitCheck,
  sidesCheck,
  pagesCheck,
  fieldCheck,
];

export async function doctor(
  options: { config?: string } = {},
  given: Partial<RunContext> = {},
): Promise<DoctorResult> {
  const context = runContext(given);
  const manager = await packageManagerOf(context.cwd);
  return withCleanup(async (defer) => {
    const examination: Examination = { ...context, configOption: options.config, manager, defer };
    const checks: Finding[] = [];
    for (const { name, run } of CHECKS) {
      context.onProgress({ kind: 'status', message: `Checking: ${name}` });
      const findings = await run(examination).catch((error) => {
        const { message, nextStep } = toProblem(error);
        return [{ status: 'failed', message, nextStep } as const];
      });
      context.signal.throwIfAborted();
      checks.push(
        ...findings.map((finding) => inOwnWords({ name, ...finding }, examination.manager)),
      );
    }
    return { schemaVersion: 1, ok: checks.every(({ status }) => status !== 'failed'), checks };
  });
}

/** Our commands as the user's package manager runs them. */
function inOwnWords(finding: Finding, manager: PackageManager): Finding {
  const us =
    manager.name === 'npm' ? 'npx cwv-harness' : commandIn(manager, 'execute-local', 'cwv-harness');
  return { ...finding, nextStep: finding.nextStep?.replaceAll('`cwv-harness ', `\`${us} `) };
}

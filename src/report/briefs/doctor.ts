import type { DoctorResult } from '../../verdict/setup.ts';
import { countOf } from '../format.ts';
import { type Brief, linesOfMessage } from './brief.ts';

export function doctorBrief({ ok, checks }: DoctorResult): Brief {
  const having = (wanted: string) => checks.filter(({ status }) => status === wanted);
  const [failed, warnings] = [having('failed'), having('warning')];
  return {
    verdict: ok ? 'passed' : 'failed',
    summary: `${ok ? 'Ready to compare' : `${countOf(failed.length, 'check')} failed`}; ${countOf(warnings.length, 'warning')}.`,
    findings: [...failed, ...warnings].flatMap(({ name, status, message, nextStep = '' }) => [
      ...linesOfMessage(`${name} (${status}): ${message}`),
      nextStep,
    ]),
    nextStep: ok ? 'Call compare.' : (failed[0]?.nextStep ?? 'Fix it, then call doctor again.'),
  };
}

import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { failedGates, gradeText } from '../report/experiments/grade-text.ts';
import { countOf } from '../report/format.ts';
import { EXIT } from '../verdict/exit-codes.ts';
import type { TrialResult } from '../verdict/gates/grade-schema.ts';
import type { Answer } from './command.ts';

/** A graded trial as the command line gives it. */
export function trialAnswer(result: TrialResult): Answer {
  const failed = failedGates(result);
  const paths = [
    ['Grade', join(result.dir, result.file.replace(/json$/, 'html'))],
    ['Report', join(result.dir, 'report.html')],
  ] as const;
  const lines = paths
    .filter(([, path]) => existsSync(path))
    .map(([label, path]) => `${label}: ${relative('.', path)}`);
  return {
    json: result,
    text: (colors) => [gradeText(result, colors), '', ...lines].join('\n'),
    exitCode: failed.length > 0 ? EXIT.failed : EXIT.ok,
    closingLine:
      failed.length > 0 ? `FAILED: ${countOf(failed.length, 'gate')} (${failed.join(', ')})` : '',
  };
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { closingLine, renderTerminal } from '../report/terminal.ts';
import type { Report } from '../verdict/report-schema.ts';
import type { Answer } from './command.ts';
import { shortPath } from './short-path.ts';

/** A comparison as the command line gives it. `dir` holds its reports. */
export function reportAnswer(report: Report, dir: string): Answer {
  const paths = ['report.html', 'report.json']
    .map((name) => join(dir, name))
    .filter((path) => existsSync(path))
    .map(shortPath);
  return {
    json: report,
    text: (colors) =>
      `${renderTerminal(report, colors)}\n\n${paths.map((path) => `Report: ${path}`).join('\n')}`,
    exitCode: report.summary.exitCode,
    closingLine: closingLine(report),
  };
}

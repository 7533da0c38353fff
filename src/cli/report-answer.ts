import { closingLine, renderTerminal } from '../report/terminal.ts';
import type { Report } from '../verdict/report-schema.ts';
import type { Answer } from './command.ts';
import { reportLines } from './short-path.ts';

/** A comparison as the command line gives it. `dir` holds its reports. */
export function reportAnswer(report: Report, dir: string): Answer {
  return {
    json: report,
    text: (colors) => `${renderTerminal(report, colors)}\n\n${reportLines(dir)}`,
    exitCode: report.summary.exitCode,
    closingLine: closingLine(report),
  };
}

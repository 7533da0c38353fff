import type { Report } from '../verdict/report-schema.ts';
import { labelOf } from '../verdict/site-metrics.ts';
import { diagnosisLines } from './diagnosis-text.ts';
import { findingsOf, testTitle } from './findings.ts';
import { countOf } from './format.ts';
import { metricTable } from './metric-table.ts';
import { type Colors, inertLine } from './terminal-text.ts';

export function explorationText(
  { meta, tests, samplesFile }: Report & { samplesFile: string },
  colors: Colors,
): string {
  const heading = [
    colors.bold('Exploration: timings only. It passes or fails nothing; `compare` does that.'),
    colors.dim(inertLine(`${meta.baseline} → ${meta.candidate}`)),
  ];
  const sections = tests.map((test) => {
    const metrics = Object.entries(test.metrics);
    const table =
      metrics.length > 0
        ? metricTable(
            metrics.map(([name, metric]) => [labelOf(name), metric]),
            colors,
          )
        : [];
    const diagnosis = diagnosisLines(test.diagnosis.candidate).map((line) => `  ${line}`);
    const notes = [
      ...findingsOf(test),
      ...(diagnosis.length > 0 ? ['On the candidate:', ...diagnosis] : []),
    ];
    return [
      `${colors.bold(inertLine(testTitle(test)))} ${colors.dim(countOf(test.rounds, 'round'))}`,
      ...[...table, ...notes.map(inertLine)].map((line) => `  ${line}`),
    ];
  });
  return [heading, ...sections, [`Samples: ${inertLine(samplesFile)}`]]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

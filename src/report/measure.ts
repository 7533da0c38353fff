import type { Report } from '../verdict/report-schema.ts';
import { labelOf } from '../verdict/site-metrics.ts';
import { diagnosisLines } from './diagnosis-text.ts';
import { findingsOf, testTitle } from './findings.ts';
import { countOf } from './format.ts';
import { metricTable } from './metric-table.ts';
import { type Colors, indented, inertLine, paragraphs } from './terminal-text.ts';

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
    const diagnosis = indented(diagnosisLines(test.diagnosis.candidate));
    const notes = [
      ...findingsOf(test),
      ...(diagnosis.length > 0 ? ['On the candidate:', ...diagnosis] : []),
    ];
    return [
      `${colors.bold(inertLine(testTitle(test)))} ${colors.dim(countOf(test.rounds, 'round'))}`,
      ...indented([...table, ...notes.map(inertLine)]),
    ];
  });
  return paragraphs([heading, ...sections, [`Samples: ${inertLine(samplesFile)}`]]);
}

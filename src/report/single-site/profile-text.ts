import { sum } from '../../stats/summary.ts';
import type { Profile } from '../../verdict/single-site/profile-schema.ts';
import { diagnosisLines } from '../diagnosis-text.ts';
import { countOf, formatValue, ms, size } from '../format.ts';
import { type Colors, indented, inertLine, paragraphs, table } from '../terminal-text.ts';
import { opportunityLines } from './terminal.ts';
import { siteName } from './wording.ts';

const MOST_ROWS = 10;

export function profileText(profile: Profile, colors: Colors): string {
  const { diagnosis, lighthouse, longTasks, mainThread, scripts, transfer, savedTo } = profile;
  const block = (title: string, lines: string[]) =>
    lines.length > 0 ? [colors.bold(title), ...indented(lines.map(inertLine))] : [];
  const rows = (align: string, cells: string[][], headings: string[][] = []) => [
    ...table([...headings, ...cells.slice(0, MOST_ROWS)], align),
    ...(cells.length > MOST_ROWS ? [`and ${cells.length - MOST_ROWS} more; --json has all`] : []),
  ];
  const { lcp, fcp, tbt, cls, speedIndex } = lighthouse.metrics;
  const tasks = longTasks.map((task) => [ms(task.ms), `at ${ms(task.startMs)}`, task.name]);
  return paragraphs([
    [
      colors.bold(inertLine(`${profile.page} on ${profile.viewport}`)),
      colors.dim(inertLine(siteName(profile.site))),
    ],
    block(
      `As compare loads it${diagnosis?.lcp ? `: LCP ${ms(diagnosis.lcp.ms)}` : ''}`,
      diagnosisLines(diagnosis),
    ),
    block(`Lighthouse, with DevTools throttling: score ${lighthouse.score ?? 'none'}`, [
      `LCP ${ms(lcp)}, FCP ${ms(fcp)}, TBT ${ms(tbt)}, CLS ${formatValue(cls, '')}, Speed Index ${ms(speedIndex)}`,
      ...lighthouse.warnings,
    ]),
    block('Long tasks', tasks.length > 0 ? rows('rrl', tasks) : ['None.']),
    block(
      'Scripts',
      scripts.length > 0
        ? rows(
            'lrrr',
            scripts.map((each) => [
              each.name,
              ms(each.cpuMs),
              size(each.bytes),
              size(each.unusedBytes),
            ]),
            [['', 'CPU', 'transferred', 'unused']],
          )
        : ['None.'],
    ),
    block(
      `Main thread: ${ms(sum(mainThread.map((each) => each.ms)))}`,
      rows(
        'lr',
        mainThread.map((each) => [each.work, ms(each.ms)]),
      ),
    ),
    block(
      `Transferred: ${size(sum(transfer.map(({ bytes }) => bytes)))}`,
      rows(
        'lrl',
        transfer.map((each) => [each.type, size(each.bytes), countOf(each.requests, 'request')]),
      ),
    ),
    block('Opportunities', opportunityLines(lighthouse)),
    savedTo ? [`Lighthouse result: ${inertLine(savedTo)}`] : [],
  ]);
}

import type { DoctorResult, InitResult } from '../../verdict/setup.ts';
import { countOf } from '../format.ts';
import { type Colors, indented, inert, inertLine, paragraphs, table } from '../terminal-text.ts';

export function initText(
  { frameworkTitle, config, files, todo, notes }: InitResult,
  colors: Colors,
): string {
  const { baseline, pages, build, serve } = config;
  const settings = [
    ['baseline', baseline],
    ['build', build.command],
    ['serve', serve.command ?? (serve.static && `the folder ${serve.static}`)],
    ['pages', pages.join('  ')],
  ].flatMap(([name = '', value]) => (value ? [[colors.dim(name), inertLine(value)]] : []));
  const changes = table(
    files.map(({ action, path }) => [action, inertLine(path)]),
    'll',
  );
  // The config is the first file. When it was kept, what we detected is not what will be used.
  const sections =
    files[0]?.action === 'kept'
      ? [
          changes,
          notes.map(inertLine),
          ['There is a config already. `cwv-harness init --force` replaces it.'],
        ]
      : [
          [colors.bold(`Found ${frameworkTitle}.`), ...indented(table(settings, 'll'))],
          changes,
          notes.map(inertLine),
          todo.length > 0
            ? [
                colors.yellow('Left for you, under "todo" in the config:'),
                ...indented(todo.map(inertLine)),
              ]
            : [],
          [
            `${todo.length > 0 ? 'After that' : 'Next'}: \`cwv-harness compare\` measures your changes. \`cwv-harness doctor\` checks the set-up.`,
          ],
        ];
  return paragraphs(sections);
}

export function doctorText({ ok, checks }: DoctorResult, colors: Colors): string {
  const paints = {
    ok: colors.green,
    warning: colors.yellow,
    failed: colors.red,
    skipped: colors.dim,
  };
  const rows = checks.flatMap(({ name, status, message, nextStep }) => {
    const [first = '', ...rest] = inert(message).split('\n');
    const below = [...rest, ...(nextStep ? [colors.bold(inertLine(nextStep))] : [])];
    return [
      [paints[status](status), inertLine(name), first],
      ...below.map((line) => ['', '', line]),
    ];
  });
  return [...table(rows, 'lll'), ...(ok ? ['', 'Ready to compare.'] : [])].join('\n');
}

export function doctorClosingLine({ checks }: DoctorResult): string | undefined {
  const failed = checks.filter(({ status }) => status === 'failed').map(({ name }) => name);
  return failed.length > 0
    ? `FAILED: ${countOf(failed.length, 'check')} (${failed.join(', ')})`
    : undefined;
}

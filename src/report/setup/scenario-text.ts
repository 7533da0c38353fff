import type { Assessment, DiscoveredTemplate, Discovery } from '../../verdict/scenario-writing.ts';
import { countOf } from '../format.ts';
import { type Colors, indented, inert, inertLine, table } from '../terminal-text.ts';

const MAX_LEFT_OUT_SHOWN = 8;

export function discoveryText(discovery: Discovery, colors: Colors): string {
  const { site, pagesFound, pagesOpened, templates, leftOut, stoppedBy, dryRun } = discovery;
  const written = templates.filter(({ outcome }) => outcome === 'written');
  const rows = templates.map((template) =>
    [template.pattern, countOf(template.pages, 'page'), outcomeText(template)].map(inertLine),
  );
  const skipped = leftOut
    .slice(0, MAX_LEFT_OUT_SHOWN)
    .map(({ path, reason }) => [path, reason].map(inertLine));
  const more = leftOut.length > skipped.length ? ' (--json lists more)' : '';
  const count = countOf(written.length, 'scenario');
  return [
    colors.bold(
      `${inertLine(site)}: ${countOf(pagesFound, 'page')} found, ${pagesOpened} opened, ${countOf(templates.length, 'template')}`,
    ),
    indented(table(rows, 'lrl')).join('\n'),
    skipped.length > 0 &&
      colors.dim([`Left out${more}:`, ...indented(table(skipped, 'll'))].join('\n')),
    stoppedBy &&
      colors.yellow(`The crawl stopped early and may have missed templates. Raise --${stoppedBy}.`),
    ...(dryRun
      ? written.map(({ filePath, source = '' }) => inert(`${filePath}\n${source.trimEnd()}`))
      : []),
    written.length === 0
      ? 'No new scenario to write.'
      : dryRun
        ? `Would write ${count}.`
        : `Wrote ${count}. Read them over, then run \`cwv-harness compare\`.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function outcomeText({ outcome, name, filePath, steps = [], reason }: DiscoveredTemplate): string {
  if (outcome === 'written') return `${filePath}: ${steps.join(', ') || 'the page as it loads'}`;
  if (outcome === 'covered') return `covered by ${filePath ?? `the configured page ${name}`}`;
  return outcome === 'failed' ? `failed its trial run. ${reason}` : 'past --max-scenarios';
}

export function assessmentText({ scenarios, site, findings }: Assessment, colors: Colors): string {
  const blocks = findings.map(({ filePath, line, rule, scenario, message, nextStep }) =>
    [
      `${colors.bold(inertLine(`${filePath}:${line}`))}  ${colors.red(rule)}  ${inertLine(scenario)}`,
      `  ${inertLine(message)}`,
      `  ${colors.dim(nextStep)}`,
    ].join('\n'),
  );
  const done = site === null ? 'read' : `read and tried on ${inertLine(site)}`;
  const found =
    findings.length > 0 ? countOf(findings.length, 'finding') : colors.green('no findings');
  const hint = site === null ? ' Add --url to try them on a site too.' : '';
  return [...blocks, `${countOf(scenarios, 'scenario')} ${done}: ${found}.${hint}`].join('\n\n');
}

import type { ServerStatus } from '../../verdict/setup.ts';
import { type Colors, inert, inertLine, table } from '../terminal-text.ts';

const sideName = (label = '', commit?: string | null) =>
  inertLine(label === '.' ? 'working tree' : `${label} ${commit?.slice(0, 7) ?? ''}`.trim());

export function statusText(sides: ServerStatus[], colors: Colors): string {
  const paints = {
    running: colors.green,
    'out of date': colors.yellow,
    'not answering': colors.red,
    stopped: colors.dim,
  };
  const rows = sides.map(({ side, state, label, commit, url = '' }) => [
    side,
    paints[state](state),
    sideName(label, commit),
    url,
  ]);
  const lines = table(rows, 'llll');
  if (sides.some(({ state }) => state === 'out of date' || state === 'not answering')) {
    lines.push('The next `compare` or `servers start` brings them up to date.');
  }
  return lines.join('\n');
}

export function buildsText(
  builds: { side: string; label: string; commit: string | null; dir: string; wasCached: boolean }[],
): string {
  const rows = builds.map(({ side, label, commit, dir, wasCached }) => [
    side,
    wasCached ? 'already built' : 'built',
    sideName(label, commit),
    inertLine(dir),
  ]);
  return table(rows, 'llll').join('\n');
}

export function logsText(
  logs: { side: string; file: string | null; lines: string[] }[],
  colors: Colors,
): string {
  return logs
    .map(({ side, file, lines }) => {
      const heading = colors.bold(`${side}: ${inertLine(file ?? 'not started yet')}`);
      return [heading, ...lines.map(inert)].join('\n');
    })
    .join('\n\n');
}

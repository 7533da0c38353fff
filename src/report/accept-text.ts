import type { Acceptance } from '../verdict/checks/acceptance.ts';
import { countOf } from './format.ts';
import { type Colors, indented, inertLine, table } from './terminal-text.ts';

interface Accepted {
  file: string;
  added: Acceptance[];
  removed: Acceptance[];
  refused: { test: string; chip: string }[];
}

export function acceptText({ file, added, removed, refused }: Accepted, colors: Colors): string {
  const rows = added.map(({ test, category, what }) => [test, category, what].map(inertLine));
  return [
    colors.bold(
      added.length > 0
        ? `Accepted ${countOf(added.length, 'difference')}.`
        : 'Nothing new to accept.',
    ),
    ...indented(table(rows, 'lll')),
    removed.length > 0 &&
      `Removed ${countOf(removed.length, 'entry', 'entries')} that no longer applied.`,
    ...refused.map(({ test, chip }) =>
      colors.yellow(`${test} still fails: "${chip}" cannot be accepted.`),
    ),
    added.length + removed.length > 0 && `Commit ${inertLine(file)} with the change.`,
  ]
    .filter(Boolean)
    .join('\n');
}

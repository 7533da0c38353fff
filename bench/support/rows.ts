// What every benchmark run shares: a home of its own, and a table of rows against their targets.
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { table } from '../../src/report/terminal-text.ts';

export function beginRun() {
  const home = mkdtempSync(join(tmpdir(), 'cwv-bench-'));
  process.env.CWV_HARNESS_HOME = home;
  process.on('exit', () => rmSync(home, { recursive: true, force: true }));
  console.log(`${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.version}`);
}

/** A row is { name, value, unit, atMost?, atLeast? }. A missed target makes the exit code 1. */
export function printRows(rows) {
  for (const line of table(rows.map(cellsOf), 'lrlll')) console.log(`  ${line}`);
}

function cellsOf({ name, value, unit = '', atMost, atLeast }) {
  const cells = [name, `${Number(value.toPrecision(3))}`, unit];
  if (atMost === undefined && atLeast === undefined) return cells;
  const isMet = atMost === undefined ? value >= atLeast : value <= atMost;
  if (!isMet) process.exitCode = 1;
  return [
    ...cells,
    atMost === undefined ? `≥ ${atLeast}` : `≤ ${atMost}`,
    isMet ? 'met' : 'MISSED',
  ];
}

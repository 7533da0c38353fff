// `lab compare` against hyperfine: the same answer, and sooner.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { packagePath, stateDir } from '../src/system/paths.ts';

const CLI = packagePath('dist/cli/main.js');
const spin = (millions) => `awk 'BEGIN { for (i = 0; i < ${millions}e6; i++) s += i }'`;

function timed(program, args) {
  const startedAt = performance.now();
  const stdout = execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' });
  return { stdout, seconds: (performance.now() - startedAt) / 1000 };
}

function ours(commands, ...flags) {
  const args = [CLI, 'lab', 'compare', ...commands, ...flags, '--json'];
  const { stdout, seconds } = timed(process.execPath, args);
  return { ...JSON.parse(stdout).commands[1].metrics.wallTime, seconds };
}

function hyperfine(commands) {
  const file = join(stateDir('bench'), 'hyperfine.json');
  const { seconds } = timed('hyperfine', ['--export-json', file, ...commands]);
  const [first, second] = JSON.parse(readFileSync(file, 'utf8')).results;
  return { delta: (second.median - first.median) * 1000, seconds };
}

function agreement(name, commands) {
  const [lab, theirs] = [ours(commands), hyperfine(commands)];
  if (lab.verdict !== 'worse') throw new Error(`${name}: the verdict was ${lab.verdict}.`);
  const gap = 100 * Math.abs(lab.delta / theirs.delta - 1);
  const rows = [
    { name: `${name}: our difference`, value: lab.delta, unit: 'ms' },
    { name: `${name}: hyperfine's`, value: theirs.delta, unit: 'ms' },
    { name: `${name}: gap`, value: gap, unit: '%', atMost: 5 },
  ];
  return { rows, lab, theirs };
}

function againstHyperfine() {
  if (!which.sync('hyperfine', { nothrow: true })) {
    console.log('  hyperfine is not installed, so its rows are left out.');
    return [];
  }
  const fifth = agreement('sleep 100 and 120 ms', ['sleep 0.1', 'sleep 0.12']);
  const share = fifth.lab.seconds / fifth.theirs.seconds;
  return [
    ...fifth.rows,
    { name: 'settled in', value: fifth.lab.seconds, unit: 's' },
    { name: "share of hyperfine's time", value: share, unit: '×', atMost: 0.5 },
    ...agreement('sleep 50 and 80 ms', ['sleep 0.05', 'sleep 0.08']).rows,
    ...agreement('a loop, and 3× the loop', [spin(2), spin(6)]).rows,
  ];
}

export default function measure() {
  return againstHyperfine();
}

// `lab compare` against hyperfine: the same answer, and sooner. Then a filed lab at scale.
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import which from 'which';
import { runLab } from '../src/lab/filed/run-lab.ts';
import { newLab } from '../src/lab/filed/scaffold.ts';
import { runContext } from '../src/system/context.ts';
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

/** Real runs of a real script. The case file is 50 MB, so holding it would show. */
async function manyCases(count = 10_000) {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const liveMegabytes = () => {
    // Dead buffers are freed in the background, and count until the next collection waits for that.
    collect();
    collect();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return (heapUsed + arrayBuffers) / 1e6;
  };
  const cwd = stateDir('bench');
  const cases = join(cwd, 'cases.csv');
  writeFileSync(cases, 'id,text\n');
  for (let id = 0; id < count; id++) appendFileSync(cases, `${id},${'word '.repeat(1000)}\n`);
  const commands = [`echo '{"correct": true}'`];
  await newLab({ slug: 'many', criteria: ['correct > 0.9'], commands, cases }, runContext({ cwd }));

  const before = liveMegabytes();
  const live = [];
  let runs = 0;
  const onProgress = ({ kind }) => {
    if (kind === 'status' && ++runs % (count / 10) === 0) live.push(liveMegabytes() - before);
  };
  const startedAt = performance.now();
  const { winner } = await runLab({ maxRuns: count, jobs: 2 }, runContext({ cwd, onProgress }));
  if (winner !== 'v1' || runs !== count) throw new Error(`${runs} runs gave the winner ${winner}.`);
  return [
    { name: 'memory held after 1,000 cases', value: live[0], unit: 'MB' },
    { name: 'memory held after 10,000 cases', value: live.at(-1), unit: 'MB', atMost: 10 },
    { name: 'time for each run', value: (performance.now() - startedAt) / count, unit: 'ms' },
  ];
}

export default async function measure() {
  return [...againstHyperfine(), ...(await manyCases())];
}

// A default battery, and then the record of 1,000 like it.
import { execFileSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sealLine } from '../src/system/ledger/lines.ts';
import { projectWith } from '../test/experiments/project.ts';
import { runCli } from '../test/support/cli.ts';
import { writeFiles } from '../test/support/folders.ts';
import { commit } from '../test/support/repositories.ts';
import { ARTICLE, HERO, heroImage, page } from '../test/support/sites.ts';

const TRIALS = 1000;
/** One of these is held out, which leaves three in the battery. */
const PAGES = ['/', '/about', '/pricing', '/tides'];

async function seconds(line, cwd) {
  const start = performance.now();
  const { code, stdout, stderr } = await runCli(line.split(' '), { cwd });
  if (code !== 0) throw new Error(`${line} exited with ${code}:\n${stdout}${stderr}`);
  return (performance.now() - start) / 1000;
}

/** A project whose three measured pages are registered as targets, with every setting at its default. */
async function registered() {
  const project = projectWith({ pages: PAGES });
  const pages = ['index', ...PAGES.slice(1)].map((name) => [
    `site/${name}.html`,
    page(HERO + ARTICLE),
  ]);
  commit(project.cwd, { ...Object.fromEntries(pages), 'site/hero.png': heroImage(60) });
  await project.register();
  writeFiles(project.cwd, { 'site/hero.png': heroImage(20) });
  return project;
}

/** Makes the project's one trial 1,000, each with its own files and its own commit. */
function multiply({ cwd, read }) {
  const lines = read('harness/trials.jsonl').trim().split('\n');
  const [trial, ...later] = lines.slice(-3).map((line) => JSON.parse(line).data);
  const folderOf = (name) => join(cwd, 'harness/experiments', name);
  let content = `${lines.join('\n')}\n`;
  let last = JSON.parse(lines.at(-1)).id;
  const append = (data) => {
    const line = sealLine(data, [last]);
    content += `${line.text}\n`;
    last = line.id;
    return last;
  };
  const commits = [];
  for (let number = 2; number <= TRIALS; number++) {
    const experiment = `${String(number).padStart(4, '0')}-idea`;
    const filter = (path) => !path.endsWith('.html');
    cpSync(folderOf(trial.experiment), folderOf(experiment), { recursive: true, filter });
    const id = append({ ...trial, experiment });
    for (const data of later) append({ ...data, trial: id });
    const head = `commit refs/heads/main\ncommitter b <b@example.invalid> ${number} +0000\ndata 0`;
    const from = number === 2 ? 'from refs/heads/main^0\n' : '';
    const change = `M 644 inline harness/trials.jsonl\ndata ${Buffer.byteLength(content)}\n${content}`;
    commits.push(Buffer.from(`${head}\n${from}${change}\n`));
  }
  const input = Buffer.concat(commits);
  execFileSync('git', ['-c', 'pack.compression=1', 'fast-import', '--quiet'], { cwd, input });
  writeFileSync(join(cwd, 'harness/trials.jsonl'), content);
}

export default async function measure() {
  const project = await registered();
  const row = async (name, line, atMost) => ({
    name,
    value: await seconds(line, project.cwd),
    unit: 's',
    atMost,
  });
  const battery = await row('a default battery on three light pages', 'run --experiment 1', 360);
  multiply(project);
  return [
    battery,
    await row('leaderboard on 1,000 trials', 'leaderboard', 2),
    await row('verify-integrity on 1,000 trials', 'verify-integrity', 2),
  ];
}

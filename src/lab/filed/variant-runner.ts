// Runs a variant's script in a clean copy of its folder, and keeps the transcript.
import * as fs from 'node:fs';
import { join } from 'node:path';
import type { Measurement } from '../../sampling/sample.ts';
import { type Checks, measurementOf } from '../measurement.ts';
import { type CommandRun, runCommand } from '../run-command.ts';
import type { Case } from './cases.ts';
import { snakeCase } from './csv-cases.ts';
import { outputPath, transcriptPath, utcNow } from './folder.ts';
import type { Run } from './trial.ts';
import { filesOfVariant, SCRIPT, type VariantFile } from './variant-files.ts';

interface Workshop extends Checks {
  lab: string;
  /** An empty folder of our own. */
  workDir: string;
  trial: number;
  variants: string[];
  cwd: string;
  shellOverheadMs: number;
  signal: AbortSignal;
}

const KEPT_CHARACTERS = 16_000;
/** Systems cap the environment. A larger field is still on stdin and in the case's file. */
const MOST_ENV_BYTES = 100_000;

export function variantRunner(workshop: Workshop): (run: Run) => Promise<Measurement> {
  const { lab, workDir, limits, mask, shellOverheadMs, signal } = workshop;
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('LAB_CASE_'));
  const snapshots = new Map(workshop.variants.map((name) => [name, snapshot(workshop, name)]));

  function keepTranscript(title: string, variant: string, ran: CommandRun, ending: string): void {
    const streams = (['stderr', 'stdout'] as const).flatMap((name) => {
      const text = mask(ran[name]).trimEnd();
      const cut = text.length > KEPT_CHARACTERS ? ' (its end only)' : '';
      return text ? [`--- ${name}${cut}`, text.slice(-KEPT_CHARACTERS)] : [];
    });
    const heading = `=== ${utcNow()} trial ${workshop.trial}, ${title}: ${ending}`;
    fs.appendFileSync(transcriptPath(lab, variant), [heading, ...streams, '\n'].join('\n'));
  }

  return async ({ variant, round, labCase }) => {
    const runDir = fs.mkdtempSync(join(workDir, 'run-'));
    const caseFile = join(runDir, 'case.json');
    if (labCase) fs.writeFileSync(caseFile, `${JSON.stringify(labCase.fields)}\n`);
    const stdin = labCase && fs.openSync(caseFile, 'r');
    try {
      snapshots.get(variant)?.copyTo(join(runDir, variant));
      const env = {
        ...Object.fromEntries(inherited),
        ...(labCase && { ...caseVariables(labCase), LAB_CASE: caseFile }),
        LAB_DIR: lab,
        LAB_CWD: workshop.cwd,
        LAB_VARIANT: variant,
        LAB_ROUND: String(round),
        LAB_OUTPUT: outputPath(lab, variant),
      };
      const cwd = join(runDir, variant, 'artifact');
      const options = { ...limits, cwd, env, stdin, shellOverheadMs, signal };
      const ran = await runCommand('exec ./run.sh', options);
      const measurement = measurementOf(ran, workshop);
      const { failure } = measurement;
      const title = mask(
        `${round ? `round ${round}` : 'warm-up'}${labCase ? `, case ${labCase.label}` : ''}`,
      );
      keepTranscript(title, variant, ran, failure?.code ?? `${Math.round(ran.wallMs)} ms`);
      if (failure) failure.message = `In ${title}: ${failure.message}`;
      return measurement;
    } finally {
      if (stdin !== undefined) fs.closeSync(stdin);
      fs.rmSync(runDir, { recursive: true, force: true });
    }
  };
}

/** Copies come from a snapshot, so that an edit in mid-trial cannot mix two versions. */
function snapshot({ lab, workDir, trial }: Workshop, variant: string) {
  const files = filesOfVariant(join(lab, variant));
  const folder = join(workDir, `${trial}-${variant}`);
  copyFiles(files, join(lab, variant), folder);
  // An editor on Windows leaves marks in a script that no shell accepts.
  const script = join(folder, SCRIPT);
  fs.chmodSync(script, 0o755);
  const text = fs.readFileSync(script, 'latin1');
  fs.writeFileSync(script, text.replace(/^\xef\xbb\xbf|\r(?=\n)/g, ''), 'latin1');

  fs.mkdirSync(outputPath(lab, variant), { recursive: true });
  fs.writeFileSync(join(lab, variant, 'runs', '.gitignore'), '*\n');
  return { copyTo: (target: string) => copyFiles(files, folder, target) };
}

function copyFiles(files: VariantFile[], from: string, to: string): void {
  fs.mkdirSync(to);
  for (const { path, isFolder } of files) {
    if (isFolder) fs.mkdirSync(join(to, path));
    else fs.copyFileSync(join(from, path), join(to, path), fs.constants.COPYFILE_FICLONE);
  }
}

/** The prefix keeps a column called `path` or `ld_preload` from meaning anything to the system. */
function caseVariables({ fields }: Case): Record<string, string> {
  const variables: Record<string, string> = {};
  let room = MOST_ENV_BYTES;
  for (const [name, value] of Object.entries(fields)) {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    const bytes = Buffer.byteLength(name + text);
    if (bytes > room || text.includes('\0')) continue;
    room -= bytes;
    variables[`LAB_CASE_${snakeCase(name).toUpperCase()}`] = text;
  }
  return variables;
}

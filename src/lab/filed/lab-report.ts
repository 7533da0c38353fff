// `lab status` and `lab report`. Neither runs anything.
import { createReadStream, existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { labReportHtml } from '../../report/lab/report-html.ts';
import type { ShownFile, VariantFiles } from '../../report/lab/variant-html.ts';
import { verdictValues } from '../../report/lab/verdict-markdown.ts';
import type { RunContext } from '../../system/context.ts';
import { writeAtomically } from '../../system/files.ts';
import type { Masker } from '../../system/secrets.ts';
import type { LabResult, LabVariant } from '../../verdict/variants/result.ts';
import {
  findLab,
  fromTemplate,
  type LabLocation,
  outputPath,
  readIfThere,
  transcriptPath,
} from './folder.ts';
import { maskerOfLab } from './masking.ts';
import { type Lab, openLab, resultOf } from './open-lab.ts';
import { loadReadings } from './record.ts';
import { filesOfVariant, SCRIPT } from './variant-files.ts';

const SHOWN = { files: 30, fileBytes: 50_000, transcriptBytes: 100_000 };
/** Such files are listed, but their text is kept out of a page that gets passed around. */
const PRIVATE_FILE = /(^|\/)\.|\.(env|pem|key)$|secret|credential|id_(rsa|ed25519)/i;

export async function labStatus(location: LabLocation, context: RunContext): Promise<LabResult> {
  const lab = await openLab(findLab(location, context.cwd));
  return masked(resultOf(lab, context.cwd), await maskerOfLab(lab.path));
}

export async function labReport(location: LabLocation, context: RunContext): Promise<LabResult> {
  return fileResults(await openLab(findLab(location, context.cwd)), context);
}

/** Writes each verdict.md and REPORT.html. */
export async function fileResults(lab: Lab, context: RunContext): Promise<LabResult> {
  const mask = await maskerOfLab(lab.path);
  const result = masked(resultOf(lab, context.cwd), mask);
  const files = new Map<string, VariantFiles>();
  for (const variant of result.variants) {
    const verdict = await fromTemplate(lab.path, 'verdict.md', verdictValues(variant, result));
    await writeAtomically(join(lab.path, variant.name, 'verdict.md'), verdict);
    files.set(variant.name, await filesToShow(lab, variant, mask));
  }
  const documents = {
    intent: mask(lab.hypothesis.intent),
    claim: mask(lab.hypothesis.claim),
    status: mask(await readIfThere(join(lab.path, 'STATUS.md'))),
  };
  await writeAtomically(result.reportPath, labReportHtml(result, documents, files));
  return result;
}

function masked(result: LabResult, mask: Masker): LabResult {
  const variants = result.variants.map((variant) => {
    const failure = variant.result?.failure;
    return {
      ...variant,
      title: mask(variant.title),
      result: variant.result && {
        ...variant.result,
        failure: failure && { ...failure, message: mask(failure.message) },
      },
    };
  });
  return { ...result, question: mask(result.question), variants };
}

async function filesToShow(lab: Lab, variant: LabVariant, mask: Masker): Promise<VariantFiles> {
  const folder = join(lab.path, variant.name);
  const artifacts = filesOfVariant(folder)
    .filter(({ isFolder }) => !isFolder)
    .map(({ path }) => join(folder, path))
    .sort((a, b) => Number(b === join(folder, SCRIPT)) - Number(a === join(folder, SCRIPT)));
  const output = outputPath(lab.path, variant.name);
  const outputs = (existsSync(output) ? readdirSync(output, { withFileTypes: true }) : [])
    .filter((entry) => entry.isFile())
    .map(({ name }) => join(output, name));
  const all = [...artifacts, ...outputs];

  async function show(file: string, mostBytes: number): Promise<ShownFile> {
    const path = file.slice(lab.path.length + 1);
    const bytes = statSync(file).size;
    const start = Math.max(0, bytes - mostBytes);
    const isPrivate = PRIVATE_FILE.test(basename(file)) || path.includes('/.');
    const content = isPrivate ? null : mask(await text(createReadStream(file, { start })));
    // The first line of a cut text may begin in the middle of a secret.
    const whole = start > 0 ? content?.replace(/^.*/, '') : content;
    return { path, bytes, text: whole?.includes('\0') ? null : (whole ?? null), isCut: start > 0 };
  }

  const transcript = transcriptPath(lab.path, variant.name);
  return {
    files: await Promise.all([
      ...all.slice(0, SHOWN.files).map((file) => show(file, SHOWN.fileBytes)),
      ...(existsSync(transcript) ? [show(transcript, SHOWN.transcriptBytes)] : []),
    ]),
    filesLeftOut: Math.max(0, all.length - SHOWN.files),
    pairs: await pairsOf(lab, variant),
  };
}

async function pairsOf({ path, record, rules }: Lab, { name, result }: LabVariant) {
  const trial = record.trials.find(({ number }) => number === result?.trial);
  if (!result || !trial || Object.keys(result.metrics).length === 0) return {};
  const readings = await loadReadings(path, trial, rules);
  return Object.fromEntries(
    Object.entries(result.metrics).map(([metric, { rounds }]) => [
      metric,
      readings.paired(trial.baseline, name, metric, trial.stopsEarly ? rounds : trial.rounds),
    ]),
  );
}

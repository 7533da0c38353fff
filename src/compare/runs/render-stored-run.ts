// `report`: a stored run's HTML, written again from the verdict that the run itself reached.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { writeAuditHtml } from '../../audit/html-report.ts';
import { headline } from '../../report/findings.ts';
import { auditHeadline } from '../../report/single-site/wording.ts';
import type { RunContext } from '../../system/context.ts';
import { messageOf, usageError } from '../../system/errors.ts';
import { readText, writeAtomically } from '../../system/files.ts';
import { auditReportSchema } from '../../verdict/single-site/schema.ts';
import { type HtmlOptions, renderHtmlReport, writeHtmlReport } from './html-report.ts';
import { outFolderOf, readResult } from './result.ts';
import { RUN_FILES } from './run-folder.ts';

export interface RenderOptions extends HtmlOptions {
  /** The folder of a comparison or an audit, or an output folder, for its latest run. */
  dir?: string;
  /** A file to write instead of the run's own reports. */
  out?: string;
}

export async function renderStoredRun(
  { dir, pictures = true, out }: RenderOptions,
  context: RunContext,
): Promise<{ headline: string; files: string[] }> {
  const given = outFolderOf(dir, context.cwd);
  const file = out && resolve(context.cwd, out);
  const audit = auditReportSchema.safeParse(await reportIn(given)).data;
  if (audit) {
    if (file) {
      const nextStep = "Leave it out, and copy the audit's report.html.";
      throw usageError('BAD_OPTION', '--out is for comparisons, and this is an audit.', nextStep);
    }
    const latest = await latestRunIn(given);
    const run = existsSync(latest) ? latest : given;
    await writeAuditHtml(run, audit, { pictures });
    return {
      headline: auditHeadline(audit),
      files: [await withTopCopy(join(run, RUN_FILES.html))],
    };
  }

  const report = await readResult({ dir }, context);
  const run = report.meta.runDir;
  if (file) {
    await writeOwnFile(file, (await renderHtmlReport(run, report, { pictures })).whole);
    return { headline: headline(report), files: [file] };
  }
  const [whole, ...light] = await writeHtmlReport(run, report, { pictures });
  return { headline: headline(report), files: [await withTopCopy(whole), ...light] };
}

const reportIn = (dir: string) =>
  readText(join(dir, RUN_FILES.report))
    .then(JSON.parse)
    .catch(() => null);

async function latestRunIn(out: string): Promise<string> {
  const runDir = String((await reportIn(out))?.meta?.runDir);
  return join(out, basename(runDir.replaceAll('\\', '/')));
}

/** The copy at the top of the output folder must not keep pictures that the run's has lost. */
async function withTopCopy(file: string): Promise<string> {
  const out = dirname(dirname(file));
  if ((await latestRunIn(out)) !== dirname(file)) return file;
  return writeOwnFile(join(out, RUN_FILES.html), await readText(file));
}

async function writeOwnFile(file: string, page: string): Promise<string> {
  const nextStep = 'Name another file with --out.';
  if (existsSync(file) && !(await readText(file).catch(() => '')).includes('Made by cwv-harness')) {
    const message = `${file} was not written by cwv-harness, and would be overwritten.`;
    throw usageError('OUT_IN_USE', message, nextStep);
  }
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeAtomically(file, page);
    return file;
  } catch (error) {
    const message = `${file} cannot be written: ${messageOf(error)}`;
    throw usageError('OUT_NOT_WRITABLE', message, nextStep);
  }
}

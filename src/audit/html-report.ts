import { join } from 'node:path';
import { readFilms } from '../compare/filmstrips.ts';
import { embeddedPictures, linkedPictures } from '../compare/runs/pictures.ts';
import { RUN_FILES } from '../compare/runs/run-folder.ts';
import { renderAuditPage } from '../report/single-site/page.ts';
import { auditedSection, detailsOf } from '../report/single-site/test-section.ts';
import { writeAtomically } from '../system/files.ts';
import { worstAuditedFirst } from '../verdict/single-site/judge.ts';
import type { AuditReport } from '../verdict/single-site/schema.ts';

const MOST_TESTS_IN_FULL = 250;

/** Writes `report.html` into the audit's folder. The worst tests get pictures while there is room. */
export async function writeAuditHtml(
  dir: string,
  report: AuditReport,
  { pictures = true } = {},
): Promise<void> {
  const embedded = embeddedPictures(dir, linkedPictures(dir));
  const sections = [];
  for (const [index, test] of worstAuditedFirst(report.tests).entries()) {
    const source = pictures && !embedded.isSpent() ? embedded : undefined;
    const details =
      index < MOST_TESTS_IN_FULL
        ? await detailsOf(test, (await readFilms(dir, test.id))[0], source)
        : undefined;
    sections.push(auditedSection(test, report, details, { open: index === 0 }));
  }
  await writeAtomically(join(dir, RUN_FILES.html), renderAuditPage(report, sections));
}

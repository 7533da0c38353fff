import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readFilms } from '../compare/filmstrips.ts';
import { RUN_FILES } from '../compare/run-folder.ts';
import { renderAuditPage } from '../report/single-site/page.ts';
import type { FilmLane } from '../report/site/filmstrip.ts';
import { writeAtomically } from '../system/files.ts';
import { worstAuditedFirst } from '../verdict/single-site/judge.ts';
import type { AuditReport } from '../verdict/single-site/schema.ts';

/** Writes `report.html` into the audit's folder. The worst tests get their films while there is room. */
export async function writeAuditHtml(dir: string, report: AuditReport): Promise<void> {
  const embed = async (file: string) =>
    `data:image/webp;base64,${await readFile(join(dir, file), 'base64')}`;
  const films = new Map<string, FilmLane>();
  for (const { id } of worstAuditedFirst(report.tests)) {
    const [film] = films.size >= 50 ? [] : await readFilms(dir, id);
    if (!film) continue;
    const frames = await Promise.all(
      film.frames.map(async ({ at, file }) => ({ at, src: await embed(file) })),
    );
    films.set(id, { ...film, frames });
  }
  await writeAtomically(join(dir, RUN_FILES.html), renderAuditPage(report, films));
}

import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stateDir } from '../../src/system/paths.ts';

/** A new folder with these files in it. It goes when the test file's private home does. */
export function folderWith(files = {}) {
  return writeFiles(realpathSync(mkdtempSync(join(stateDir('scratch'), 'f-'))), files);
}

export function writeFiles(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    const isData = typeof content === 'object' && !Buffer.isBuffer(content);
    writeFileSync(join(dir, name), isData ? JSON.stringify(content) : content);
  }
  return dir;
}

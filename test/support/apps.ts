// A small app in a repository, whose install, build and server each note in a journal that they ran.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadProject } from '../../src/config/load.ts';
import { openSides } from '../../src/sites/sides.ts';
import { runContext } from '../../src/system/context.ts';
import { startTimeOf } from '../../src/system/processes/table.ts';
import { folderWith } from './folders.ts';
import { repositoryWith } from './repositories.ts';

export const NOTE = `const fs = require('fs');
const note = (step, pid = process.pid) =>
  fs.appendFileSync(process.env.JOURNAL, JSON.stringify({ step, pid, at: Date.now() }) + '\\n');`;

export const LISTEN = `require('http')
  .createServer((request, response) => {
    const env = request.url.startsWith('/env/') && request.url.slice(5);
    response.setHeader('content-type', 'text/html');
    response.end(env ? process.env[env] : fs.readFileSync('dist/index.html'));
  })
  .listen(process.env.PORT, process.env.LISTEN_ON ?? '127.0.0.1');`;

export function appWith({ files = {}, build = {}, serve = {}, config = {}, folder = '' } = {}) {
  const journalFile = join(folderWith(), 'journal');
  const all = {
    '.gitignore': 'dist\nnode_modules\n.env*\n',
    'page.html': 'one',
    'install.cjs': `${NOTE} note('install');`,
    'build.cjs': `${NOTE} note('build');
      fs.mkdirSync('dist', { recursive: true });
      fs.copyFileSync('page.html', 'dist/index.html');`,
    'server.cjs': `${NOTE} note('server'); console.log('listening'); ${LISTEN}`,
    'cwv.config.json': {
      build: { installCommand: 'node install.cjs', command: 'node build.cjs', ...build },
      serve: { command: 'node server.cjs', ...serve, env: { JOURNAL: journalFile, ...serve.env } },
      ...config,
    },
    ...files,
  };
  const root = repositoryWith(
    Object.fromEntries(Object.entries(all).map(([name, content]) => [join(folder, name), content])),
  );
  const journal = () =>
    existsSync(journalFile)
      ? readFileSync(journalFile, 'utf8').trim().split('\n').map(JSON.parse)
      : [];
  return {
    root,
    dir: join(root, folder),
    journal,
    count: (name) => journal().filter(({ step }) => step === name).length,
    survivors: () => journal().filter(({ pid }) => startTimeOf(pid) !== null),
  };
}

export async function sidesIn(cwd, names = {}, context = {}) {
  return openSides(names, await loadProject(cwd), runContext({ cwd, ...context }));
}

export const textAt = async (site, path = '') =>
  (await fetch((site.directUrl ?? site.url) + path)).text();

/** Opens both sides, reads one path from each and closes them. */
export async function pagesIn(cwd, names = {}, path = '') {
  const sides = await sidesIn(cwd, names);
  try {
    return [await textAt(sides.baseline, path), await textAt(sides.candidate, path)];
  } finally {
    await sides.close();
  }
}

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runLab } from '../../src/lab/filed/run-lab.ts';
import { newLab } from '../../src/lab/filed/scaffold.ts';
import { runContext } from '../../src/system/context.ts';
import { folderWith } from '../support/folders.ts';

export const costs = (cost) => `echo '{"cost": ${cost}}'`;

/** A new lab in a folder that holds `files`, with short ways to run, read and edit it. */
export async function labWith(options, files = {}) {
  const context = runContext({ cwd: folderWith(files) });
  const { path } = await newLab({ slug: 'test', criteria: ['cost < v1'], ...options }, context);
  const read = (file) => readFileSync(join(path, file), 'utf8');
  return {
    path,
    context,
    read,
    run: (runOptions = {}) => runLab(runOptions, context),
    edit: (file, from, to) => writeFileSync(join(path, file), read(file).replace(from, to)),
  };
}

export const verdictsOf = ({ variants }) =>
  variants.map(({ state, result }) => result?.verdict ?? state);

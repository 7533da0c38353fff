import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { checkLedger, restoreLedger } from '../../src/system/ledger/check.ts';
import { appendRecord, readLedger, updateLedger } from '../../src/system/ledger/ledger.ts';
import { parseLines, sealLine } from '../../src/system/ledger/lines.ts';
import { withLock } from '../../src/system/locks.ts';
import { packagePath } from '../../src/system/paths.ts';
import { folderWith } from '../support/folders.ts';
import { commit, gitIn, repositoryWith } from '../support/repositories.ts';

const schema = z.object({ count: z.number(), note: z.string() });

/** The project is below the root of its repository, as in a workspace. */
function project({ top = folderWith({ 'my app/index.html': '' }), hasGit = true } = {}) {
  const root = join(top, 'my app');
  const ledger = { root, name: 'trials', schema };
  const file = join(root, 'harness/trials.jsonl');
  if (hasGit) repositoryWith({}, top);
  const codes = async (severity) =>
    (await checkLedger(ledger)).filter((f) => f.severity === severity).map((f) => f.code);
  return {
    ...{ top, ledger, file, codes },
    git: (...args) => gitIn(top, ...args),
    commit: () => commit(top),
    add: (...notes) => updateLedger(ledger, () => notes.map((note) => ({ count: 0, note }))),
    notes: async () => (await readLedger(ledger)).map((record) => record.data.note).sort(),
    change: (edit) => writeFileSync(file, edit(readFileSync(file, 'utf8'))),
  };
}

function startWriter({ root }, times, padding = 0) {
  const script = packagePath('test/system/ledger-writer.mjs');
  const child = spawn(process.execPath, [script, root, times, padding]);
  const ids = text(child.stdout).then((output) => output.split('\n').filter(Boolean));
  return { child, ids, closed: once(child, 'close') };
}

describe('writing', () => {
  it('lets twenty processes each see every record before its own', async () => {
    const { ledger, codes } = project();
    const writers = Array.from({ length: 20 }, () => startWriter(ledger, 3));
    const ids = (await Promise.all(writers.map((writer) => writer.ids))).flat();
    const records = await readLedger(ledger);
    expect(records.map((record) => record.id).sort()).toEqual(ids.sort());
    expect(records.map((record) => record.data.count)).toEqual([...Array(60).keys()]);
    expect(await codes('fail')).toEqual([]);
  });

  it('loses nothing, and blocks nothing, when a writer is killed in mid-line', async () => {
    const { ledger, file, add, notes, codes } = project();
    await add('before');
    const { size } = statSync(file);
    const writer = startWriter(ledger, 1, 40_000_000);
    const giveUpAt = Date.now() + 30_000;
    while (statSync(file).size === size && Date.now() < giveUpAt);
    writer.child.kill('SIGKILL');
    await writer.closed;
    expect(readFileSync(file, 'utf8').slice(-3)).toBe('xxx');
    await add('after');
    expect(await notes()).toEqual(['after', 'before']);
    expect([await codes('fail'), await codes('note')]).toEqual([[], ['LEDGER_SCRAP']]);
  });

  it('keeps its lock out of git status', async () => {
    const { file, git, add, commit } = project();
    await add('a');
    commit();
    expect(await withLock(file, async () => git('status', '--porcelain'))).toBe('');
  });

  it('writes nothing that it could not read again', async () => {
    const { ledger, add, notes } = project();
    await expect(appendRecord(ledger, () => ({ count: Number.NaN, note: '' }))).rejects.toThrow();
    await add('a');
    expect(await notes()).toEqual(['a']);
  });

  it('refuses a record of a kind it does not know', async () => {
    const { file, add, notes } = project();
    await add('a');
    appendFileSync(file, sealLine({ other: true }, []).text);
    await expect(notes()).rejects.toMatchObject({ code: 'LEDGER_TOO_NEW' });
  });
});

const withoutLine = (at) => (content) => content.split('\n').toSpliced(at, 1).join('\n');
const resealLast = (content) => {
  const { record } = parseLines(content).at(-1);
  const forged = sealLine({ ...record.data, note: 'z' }, record.parents);
  return `${withoutLine(2)(content)}${forged.text}\n`;
};

describe.each(['without git', 'uncommitted', 'committed, in a fresh clone'])('%s', (state) => {
  it.each([
    ['an edited line', (content) => content.replace('"b"', '"z"'), 'LEDGER_EDITED'],
    ['a deleted line', withoutLine(1), 'LEDGER_RECORD_LOST'],
    ['a deleted last line', withoutLine(2), 'LEDGER_RECORD_LOST'],
    ['a truncated last line', (content) => content.slice(0, -20), 'LEDGER_TRUNCATED'],
    ['an edit with a new hash', resealLast, 'LEDGER_RECORD_LOST'],
  ])('finds and repairs %s', async (_name, edit, code) => {
    let site = project({ hasGit: state !== 'without git' });
    await site.add('a', 'b', 'c');
    expect(await site.codes('fail')).toEqual([]);
    if (state.startsWith('committed')) {
      site.commit();
      site.change(edit);
      site.commit();
      const top = folderWith();
      site.git('clone', '.', top);
      site = project({ top, hasGit: false });
    } else site.change(edit);
    expect(await site.codes('fail')).toEqual([code]);
    expect(await restoreLedger(site.ledger)).toBe(1);
    expect(await site.codes('fail')).toEqual([]);
    expect(await site.notes()).toEqual(expect.arrayContaining(['a', 'b', 'c']));
  });
});

describe('with git', () => {
  async function twoBranches() {
    const site = project();
    site.git('checkout', '-b', 'other');
    await site.add('b1', 'b2');
    site.commit();
    site.git('checkout', 'main');
    await site.add('a');
    site.commit();
    return site;
  }

  it('merges two branches cleanly, and both count', async () => {
    const { git, add, notes, codes } = await twoBranches();
    expect([await codes('fail'), await codes('note')]).toEqual([[], ['LEDGER_UNMERGED']]);
    git('merge', 'other');
    expect((await add('c'))[0].parents).toHaveLength(2);
    expect(await notes()).toEqual(['a', 'b1', 'b2', 'c']);
    expect([await codes('fail'), await codes('note')]).toEqual([[], []]);
  });

  it('survives a rebase', async () => {
    const { git, notes, codes } = await twoBranches();
    git('rebase', 'other');
    expect([await notes(), await codes('fail')]).toEqual([['a', 'b1', 'b2'], []]);
  });

  it('counts both sides of a conflict, as a merge without the union rule leaves it', async () => {
    const { top, git, notes, codes } = await twoBranches();
    writeFileSync(join(top, '.git/info/attributes'), '*.jsonl merge=text\n');
    expect(() => git('merge', 'other')).toThrow();
    expect([await notes(), await codes('fail')]).toEqual([['a', 'b1', 'b2'], []]);
  });

  it('finds records that a merge threw away', async () => {
    const { top, git, codes } = await twoBranches();
    git('merge', '-s', 'ours', 'other');
    rmSync(join(top, '.git/cwv-harness'), { recursive: true });
    expect(await codes('fail')).toEqual(['LEDGER_RECORD_LOST', 'LEDGER_RECORD_LOST']);
  });

  it('finds records that went with a deleted branch or folder', async () => {
    const { ledger, git, codes } = await twoBranches();
    git('branch', '-D', 'other');
    rmSync(join(ledger.root, 'harness'), { recursive: true });
    expect(await codes('fail')).toHaveLength(3);
  });

  it('finds a committed loss at the end of a long ledger', async () => {
    const { top, add, commit, change, codes } = project();
    await add(...Array(200).fill('note'));
    commit();
    change((content) => content.split('\n').slice(0, 150).join('\n'));
    commit();
    rmSync(join(top, '.git/cwv-harness'), { recursive: true });
    expect(await codes('fail')).toHaveLength(50);
  });

  it('takes CRLF and a byte-order mark for no edit', async () => {
    const { change, notes, codes } = await twoBranches();
    change((content) => `\ufeff${content.replaceAll('\n', '\r\n')}`);
    expect([await notes(), await codes('fail')]).toEqual([['a'], []]);
  });
});

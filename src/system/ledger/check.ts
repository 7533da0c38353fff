// Has a ledger only grown? Three witnesses can say that a record once existed: a later record that
// names it, a commit, and the receipt kept by the checkout that wrote it.
import type { Problem } from '../errors.ts';
import { writeAtomically } from '../files.ts';
import { tryGit } from '../git.ts';
import { withLock } from '../locks.ts';
import {
  appendLines,
  type LedgerPlace,
  ledgerName,
  ledgerPath,
  readIfThere,
  receiptPaths,
} from './files.ts';
import { linesOnlyInHistory } from './history.ts';
import { type LedgerLine, parseLines, type RecordLine, recordsById } from './lines.ts';

export interface LedgerFinding extends Problem {
  /** A note says what could not be checked, or what is harmless. */
  severity: 'fail' | 'note';
}

interface Evidence {
  lines: LedgerLine[];
  /** Why each absent record should be there, by id. */
  lost: Map<string, string>;
  /** Sound lines from git and the receipts. */
  copies: Map<string, RecordLine>;
  /** Written in this checkout, but committed on another branch or stashed. */
  elsewhere: number;
  history: 'full' | 'shallow' | 'none';
}

export async function checkLedger(place: LedgerPlace): Promise<LedgerFinding[]> {
  const { lines, lost, copies, elsewhere, history } = await gatherEvidence(place);
  const name = ledgerName(place);
  const findings: LedgerFinding[] = [];
  const add = (severity: 'fail' | 'note', code: string, message: string, nextStep: string) =>
    findings.push({ severity, code, message, nextStep });

  for (const line of lines) {
    const where = `${name}, line ${line.number},`;
    if (line.kind === 'edited') {
      add('fail', 'LEDGER_EDITED', `${where} was changed after it was written.`, 'Undo the edit.');
      if (line.id) lost.delete(line.id);
    } else if (line.kind === 'scrap') {
      const id = [...lost.keys()].find((each) => line.text.includes(`"id":"${each}"`));
      if (id && lost.delete(id)) {
        add('fail', 'LEDGER_TRUNCATED', `${where} was once a whole record.`, 'Put it back.');
      } else {
        const message = `${where} is no record. A crash or a merge conflict leaves such lines.`;
        add('note', 'LEDGER_SCRAP', message, 'Nothing: it is passed over.');
      }
    }
  }
  for (const [id, witness] of lost) {
    const copy = copies.get(id);
    const message = `${name} has lost record ${id}${copy ? ` of ${copy.record.at}` : ''}: ${witness}.`;
    add('fail', 'LEDGER_RECORD_LOST', message, copy ? 'Put it back.' : 'Fetch the branch with it.');
  }
  if (elsewhere > 0) {
    const message = `Records of ${name} that are on another branch or stashed: ${elsewhere}.`;
    add('note', 'LEDGER_UNMERGED', message, 'Merge them, so that they count here too.');
  }
  if (history === 'shallow') {
    const message = `The clone is shallow, so ${name} was checked against part of its history.`;
    add('note', 'LEDGER_SHALLOW', message, 'Run "git fetch --unshallow".');
  } else if (history === 'none' && lines.length > 0) {
    add(
      'note',
      'LEDGER_NO_HISTORY',
      `There are no commits to check ${name} against.`,
      'Commit it.',
    );
  }
  return findings;
}

/** Puts back each lost or edited record of which there is a copy, and returns how many. */
export async function restoreLedger(place: LedgerPlace): Promise<number> {
  const { lost, copies } = await gatherEvidence(place);
  const originals = [...lost.keys()]
    .flatMap((id) => copies.get(id) ?? [])
    .sort((a, b) => Date.parse(a.record.at) - Date.parse(b.record.at))
    .map((line) => line.text);
  if (originals.length === 0) return 0;
  const path = ledgerPath(place);
  await withLock(path, async () => {
    await appendLines(path, originals);
    const lines = parseLines(await readIfThere(path));
    const sound = recordsById(lines);
    const kept = lines.filter((line) => !(line.kind === 'edited' && sound.has(line.id ?? '')));
    if (kept.length === lines.length) return;
    await writeAtomically(path, kept.map((line) => `${line.text}\n`).join(''));
  });
  return originals.length;
}

async function gatherEvidence(place: LedgerPlace): Promise<Evidence> {
  // Receipts before the ledger: they are written after it, so a writer at work causes no alarm.
  const receiptTexts = await Promise.all((await receiptPaths(place)).map(readIfThere));
  const history = await historyDepth(place.root);
  const content = await readIfThere(ledgerPath(place));
  const soundLines = (texts: string[]) => recordsById(parseLines(texts.join('\n')));
  const onlyIn = async (...revisions: string[]) =>
    soundLines(
      history === 'none'
        ? []
        : await linesOnlyInHistory(place.root, ledgerName(place), revisions, content),
    );

  const lines = parseLines(content);
  const present = recordsById(lines);
  const receipts = soundLines(receiptTexts);
  const committed = await onlyIn('HEAD');
  const lost = new Map<string, string>();
  const expect = (ids: Iterable<string>, witness: string) => {
    for (const id of ids) if (!present.has(id) && !lost.has(id)) lost.set(id, witness);
  };
  const named = 'a later record names it';
  expect(committed.keys(), 'an earlier commit has it');
  for (const { record } of present.values()) expect(record.parents, named);

  const unseen = [...receipts.keys()].filter((id) => !present.has(id) && !lost.has(id));
  const isWhole = lost.size === 0 && unseen.length === 0;
  const onBranches = isWhole ? soundLines([]) : await onlyIn('--all', '--not', 'HEAD');
  expect(
    unseen.filter((id) => !onBranches.has(id)),
    'it was written in this checkout, and no branch has it',
  );
  const copies = new Map([...receipts, ...onBranches, ...committed]);
  // A map's iterator visits what is added on the way, so this reaches every ancestor.
  for (const id of lost.keys()) expect(copies.get(id)?.record.parents ?? [], named);
  return { lines, lost, copies, elsewhere: unseen.filter((id) => !lost.has(id)).length, history };
}

async function historyDepth(root: string): Promise<Evidence['history']> {
  const answer = await tryGit(root, ['rev-parse', '--is-shallow-repository', '--verify', 'HEAD']);
  if (answer === null) return 'none';
  return answer.startsWith('true') ? 'shallow' : 'full';
}

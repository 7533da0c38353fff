// Every process tree we start is recorded on disk, so that it is stopped even if we are killed.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stateDir } from '../paths.ts';
import { groupOf, processesWithEnv, sendSignal, startTimeOf } from './table.ts';

interface Identity {
  pid: number;
  startedAt: string | null;
}

interface TreeRecord {
  /** Inherited through the environment, so it also finds children that left the process group. */
  tag: string;
  owner: Identity;
  leader?: Identity;
}

export interface ProcessTree {
  /** Add these to the environment of the tree's first process. */
  env: Record<string, string>;
  /** Names that process, which must lead its own process group. */
  ledBy(pid: number): void;
  /** Asks the whole tree to end, and kills what is left after `graceMs`. */
  stop(graceMs?: number): Promise<void>;
}

const ownTrees = new Set<TreeRecord>();
let self: Identity | undefined;

const identify = (pid: number): Identity => ({ pid, startedAt: startTimeOf(pid) });
const isAlive = ({ pid, startedAt }: Identity) =>
  startedAt !== null && startTimeOf(pid) === startedAt;
const fileOf = (tree: TreeRecord) => join(stateDir('processes'), `${tree.tag}.json`);

export function newProcessTree(): ProcessTree {
  if (!self) {
    self = identify(process.pid);
    process.on('exit', () => ownTrees.forEach(kill));
    reapOrphans();
  }
  const tree: TreeRecord = { tag: randomUUID(), owner: self };
  ownTrees.add(tree);
  save(tree);
  return {
    env: { CWV_HARNESS_TREE: tree.tag },
    ledBy(pid) {
      tree.leader = identify(pid);
      save(tree);
    },
    async stop(graceMs = 2000) {
      const deadline = performance.now() + graceMs;
      let running = signalTree(tree, 'SIGTERM');
      while (running && performance.now() < deadline) {
        await sleep(20);
        running = membersOf(tree).length > 0;
      }
      kill(tree);
    },
  };
}

/** Kills the trees of runs that died without stopping them. */
export function reapOrphans(): void {
  const dir = stateDir('processes');
  for (const name of readdirSync(dir).filter((file) => file.endsWith('.json'))) {
    let tree: TreeRecord;
    try {
      tree = JSON.parse(readFileSync(join(dir, name), 'utf8'));
    } catch {
      continue; // Its owner has just removed it.
    }
    if (!isAlive(tree.owner)) kill(tree);
  }
}

function save(tree: TreeRecord): void {
  const file = fileOf(tree);
  writeFileSync(`${file}.tmp`, JSON.stringify(tree));
  renameSync(`${file}.tmp`, file);
}

function kill(tree: TreeRecord): void {
  signalTree(tree, 'SIGKILL');
  rmSync(fileOf(tree), { force: true });
  ownTrees.delete(tree);
}

function membersOf({ tag, leader }: TreeRecord): number[] {
  return [...processesWithEnv(tag), ...(leader && isAlive(leader) ? [leader.pid] : [])];
}

/** Returns whether any of the tree was running. */
function signalTree(tree: TreeRecord, signal: NodeJS.Signals): boolean {
  const members = membersOf(tree);
  if (process.platform === 'win32') {
    for (const pid of members) spawnSync('taskkill', ['/T', '/F', '/PID', String(pid)]);
    return false;
  }
  const { leader } = tree;
  // A group outlives its leader. But after a crash, a group under that id may be a stranger's.
  const ownsGroup = leader && (isAlive(leader) || (ownTrees.has(tree) && !startTimeOf(leader.pid)));
  // Each process gets the signal once: many servers take a second one as an order to skip clean-up.
  const targets = members.map((pid) => {
    const group = groupOf(pid);
    return members.includes(group) || (ownsGroup && group === leader.pid) ? -group : pid;
  });
  for (const target of new Set(ownsGroup ? [-leader.pid, ...targets] : targets)) {
    sendSignal(target, signal);
  }
  return members.length > 0;
}

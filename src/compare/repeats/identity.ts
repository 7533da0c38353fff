// When two comparisons are of the same thing. Names and commits do not matter; files do.
import { createHash } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Project } from '../../config/load.ts';
import { contentsOf } from '../../sites/building/snapshot.ts';
import { fingerprint, type Site } from '../../sites/site.ts';
import type { Target } from '../../sites/targets.ts';
import { repositoryOf, workingTreeHash } from '../../system/git.ts';
import { readAccepted } from '../checks/accepted-file.ts';

const MOST_FILES = 20_000;
/** A larger file is known by its size and time. */
const MOST_BYTES_READ = 8e6;
const NOT_CONTENT = ['.git', 'node_modules', 'compare-results', 'audit-results'];

export interface Identity {
  /** The same whichever of the two is the baseline. */
  pair: string;
  conditions: string;
  areSidesKnown: boolean;
}

export async function identify(sides: [Target, Site][], project: Project): Promise<Identity> {
  const contents = await Promise.all(sides.map(([target, site]) => contentOf(target, site)));
  const areSidesKnown = contents.every(Boolean);
  // What answers at an address most likely changes when the project does.
  const standIn = areSidesKnown ? null : await projectFiles(project);
  const names = sides.map(([target], index) => contents[index] ?? fingerprint(target, standIn));
  // How long and how hard a run looks is no new question.
  const { alpha, maxRounds, ignoreHttpsErrors, ...config } = project.config;
  const conditions = fingerprint(
    names,
    JSON.stringify(config, (_, value) => (typeof value === 'function' ? String(value) : value)),
    await hashOfFolder(resolve(project.root, config.scenarioDir)),
    await readAccepted(project.root),
  );
  return { pair: fingerprint(names.toSorted()), conditions, areSidesKnown };
}

async function contentOf(target: Target, site: Site): Promise<string | null> {
  if (target.kind === 'address') return null;
  if (target.kind === 'folder') {
    const files = await hashOfFolder(target.dir);
    return files && fingerprint(files, target.page);
  }
  const { snapshot, variables, localFiles } = target.plan;
  const built = contentsOf({ ...snapshot, tree: site.tree ?? snapshot.tree });
  return fingerprint(built, snapshot.repository.prefix, variables, localFiles);
}

async function projectFiles({ root }: Project): Promise<string> {
  const repository = await repositoryOf(root);
  return repository ? workingTreeHash(repository) : root;
}

/** Null for a folder that is missing, too large, or cannot be read to its end. */
async function hashOfFolder(root: string): Promise<string | null> {
  const hash = createHash('sha256');
  const paths = [''];
  try {
    for (const path of paths) {
      if (paths.length > MOST_FILES) return null;
      const full = join(root, path);
      const stats = await stat(full);
      if (stats.isDirectory()) {
        const names = (await readdir(full)).filter((name) => !NOT_CONTENT.includes(name));
        for (const name of names.sort()) paths.push(join(path, name));
      } else if (stats.isFile()) {
        hash.update(JSON.stringify([path, stats.size]));
        hash.update(stats.size > MOST_BYTES_READ ? String(stats.mtimeMs) : await readFile(full));
      }
    }
  } catch {
    return null;
  }
  return hash.digest('hex');
}

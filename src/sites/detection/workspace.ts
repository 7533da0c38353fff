// The other packages of the workspace that an app sits in.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { foldersUpToRepository, portablePath } from '../../system/folders.ts';
import { gitList } from '../../system/git.ts';
import { dependenciesOf, type Manifest, type PackageManager, readManifest } from './packages.ts';

interface Member {
  dir: string;
  manifest: Manifest;
}

const RUN_IN: Record<string, string> = {
  pnpm: 'pnpm run --dir',
  yarn: 'yarn --cwd',
  bun: 'bun run --cwd',
};

/** Every package below the root of the workspace that holds `dir`. None outside a workspace. */
export async function workspaceMembers(dir: string): Promise<Member[]> {
  const folders = foldersUpToRepository(dir);
  if (!folders.some((folder) => existsSync(join(folder, '.git')))) return [];
  for (const root of folders) {
    const isRoot =
      existsSync(join(root, 'pnpm-workspace.yaml')) || (await readManifest(root))?.workspaces;
    if (!isRoot) continue;
    const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
    const files = await gitList(root, [...listing, '--', '*/package.json', ':!*node_modules/*']);
    const members: Member[] = [];
    for (const folder of files.map((file) => resolve(root, dirname(file)))) {
      // Test fixtures have package.json files too, some of them broken on purpose.
      const manifest = await readManifest(folder).catch(() => null);
      if (manifest) members.push({ dir: folder, manifest });
    }
    return members;
  }
  return [];
}

/** Commands that build the workspace packages an app depends on, each after those it needs. */
export async function siblingBuilds(dir: string, manager: PackageManager): Promise<string[]> {
  const members = await workspaceMembers(dir);
  const seen = new Set([resolve(dir)]);
  function buildsFor(manifest: Manifest | null): string[] {
    return dependenciesOf(manifest).flatMap((name) => {
      const member = members.find((candidate) => candidate.manifest.name === name);
      if (!member || seen.has(member.dir)) return [];
      seen.add(member.dir);
      const path = portablePath(dir, member.dir);
      if (!member.manifest.scripts?.build) return buildsFor(member.manifest);
      return [
        ...buildsFor(member.manifest),
        `${RUN_IN[manager.name] ?? 'npm run --prefix'} ${shellWord(path)} build`,
      ];
    });
  }
  return buildsFor(await readManifest(dir));
}

function shellWord(text: string): string {
  return /^[\w@./-]+$/.test(text) ? text : `"${text.replace(/["$`\\]/g, '\\$&')}"`;
}

import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** A folder and its parents up to the top of its repository. Outside one, the folder alone. */
export function foldersUpToRepository(start: string): string[] {
  const folders: string[] = [];
  for (let dir = resolve(start); !folders.includes(dir); dir = dirname(dir)) {
    folders.push(dir);
    if (existsSync(join(dir, '.git'))) return folders;
  }
  return folders.slice(0, 1);
}

/** Whether `path` is `dir` or lies below it. */
export function isWithin(dir: string, path: string): boolean {
  const way = relative(dir, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** With forward slashes on every system, as paths are stored and shown. */
export function portablePath(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, '/');
}

// `statSync` alone throws on what could not be a path at all, such as a long list of names.
export const isFile = (path: string) => existsSync(path) && statSync(path).isFile();
export const isFolder = (path: string) => existsSync(path) && statSync(path).isDirectory();

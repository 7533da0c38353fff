// Which page to open next. Pages whose addresses look alike mostly share a template, so a few of
// each kind are opened, and more only for as long as they keep showing something new.
import { pageKey } from './links.ts';

const MAX_PATHS = 50_000;
/** More names than this under one folder are data, such as users, and not sections. */
const CROWD = 12;
/** A kind is left after this many pages with nothing new. Top-level pages differ more. */
const PATIENCE = { nested: 3, topLevel: 8 };

function segmentsOf(path: string): string[] {
  return pageKey(path)
    .replace(/\?[^#]*/, '')
    .split('/')
    .filter(Boolean);
}

/** Groups paths by the pattern of their address, such as `/blog/*` or `/search?q`. */
export function kindsOf(paths: Iterable<string>): Map<string, string[]> {
  const kinds = new Map<string, string[]>();
  const split = (entries: { path: string; segments: string[] }[], prefix: string[]) => {
    const depth = prefix.length;
    const counts = new Map<string | undefined, number>();
    for (const { segments } of entries) {
      counts.set(segments[depth], (counts.get(segments[depth]) ?? 0) + 1);
    }
    const below = new Map<string, typeof entries>();
    for (const entry of entries) {
      const name = entry.segments[depth];
      if (name === undefined) {
        const names = new URLSearchParams(/\?[^#]*/.exec(entry.path)?.[0]).keys();
        const query = [...new Set(names)].sort().join('&');
        addTo(kinds, `/${prefix.join('/')}${query && `?${query}`}`, entry.path);
        continue;
      }
      const uses = counts.get(name) ?? 0;
      const isData =
        depth === entry.segments.length - 1
          ? prefix.at(-1) !== '*' || uses === 1
          : /^\d|\d{3}/.test(name) || (counts.size > CROWD && uses <= CROWD);
      addTo(below, isData ? '*' : name, entry);
    }
    for (const [name, group] of below) split(group, [...prefix, name]);
  };
  split(
    [...paths].map((path) => ({ path, segments: segmentsOf(path) })),
    [],
  );
  return kinds;
}

function addTo<Item>(groups: Map<string, Item[]>, key: string, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

export class Frontier {
  private readonly pathByKey = new Map<string, string>();
  private readonly wanted = new Set<string>();
  /** For each page that was handed out, whether it showed a new template. */
  private readonly wasNew = new Map<string, boolean>();

  /** A wanted page, such as one in the main menu, is opened whatever its address looks like. */
  add(path: string, isWanted = false): void {
    if (path.length > 2000 || (this.pathByKey.size >= MAX_PATHS && !isWanted)) return;
    const known = this.pathByKey.get(pageKey(path)) ?? path;
    this.pathByKey.set(pageKey(path), known);
    if (isWanted) this.wanted.add(known);
  }

  remove(path: string): void {
    this.wanted.delete(this.pathByKey.get(pageKey(path)) ?? path);
    this.pathByKey.delete(pageKey(path));
  }

  get paths(): string[] {
    return [...this.pathByKey.values()];
  }

  opened(path: string, wasNew: boolean): void {
    this.wasNew.set(path, wasNew);
  }

  /** The pages worth opening now, best first: at most one of each kind, and all that are wanted. */
  next(): string[] {
    const choices = [...kindsOf(this.paths)].flatMap(([kind, paths]) => {
      const opened = paths.filter((path) => this.wasNew.has(path));
      const waiting = paths.filter((path) => !this.wasNew.has(path) && !this.wanted.has(path));
      const stale = opened.filter((path) => !this.wasNew.get(path)).length;
      const patience = kind === '/*' ? PATIENCE.topLevel : PATIENCE.nested;
      // Each new template earns its kind two more tries. The golden ratio spreads them over the list.
      const path = waiting[Math.floor(((opened.length * 0.618) % 1) * waiting.length)];
      const isSpent = stale >= patience + 2 * Math.max(0, opened.length - stale - 1);
      return path && !isSpent ? [{ path, opened: opened.length, size: paths.length }] : [];
    });
    choices.sort((one, other) => one.opened - other.opened || other.size - one.size);
    const wanted = [...this.wanted].filter((path) => !this.wasNew.has(path));
    return [...wanted, ...choices.map(({ path }) => path)];
  }
}

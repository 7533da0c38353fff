// Pages belong to one template when their content is built alike.
import { kindsOf } from './frontier.ts';
import { pageKey } from './links.ts';
import type { Survey } from './survey.ts';

/** The share of structure that two pages must have in common. Similar addresses vouch for some. */
const ALIKE = { inOneFolder: 0.45, elsewhere: 0.75 };
/** A structure with fewer parts than this lies within almost any other. */
const TELLING_SIZE = 6;

export interface OpenedPage extends Pick<Survey, 'structure' | 'controls'> {
  path: string;
}

export interface Template {
  pattern: string;
  /** The page that stands for it. */
  page: OpenedPage;
  paths: string[];
}

function likeness(one: OpenedPage, other: OpenedPage): number {
  const pairs = new Set(one.structure);
  const shared = other.structure.filter((pair) => pairs.has(pair)).length;
  const union = pairs.size + other.structure.length - shared;
  const overall = union === 0 ? 1 : shared / union;
  // A short page uses only some of its template's parts, so lying within the other counts too.
  const smaller = Math.min(pairs.size, other.structure.length);
  return smaller < TELLING_SIZE ? overall : (overall + shared / smaller) / 2;
}

/** The home page always stands alone: it matters too much to be left to a look-alike. */
export function isSameTemplate(one: OpenedPage, other: OpenedPage): boolean {
  if (one.path === '/' || other.path === '/') return one === other;
  const folderOf = ({ path }: OpenedPage) =>
    pageKey(path)
      .replace(/\?.*/, '')
      .replace(/\/[^/]*$/, '');
  const isInOneFolder = folderOf(one) !== '' && folderOf(one) === folderOf(other);
  return likeness(one, other) >= (isInOneFolder ? ALIKE.inOneFolder : ALIKE.elsewhere);
}

/** The home page first, then by size. `paths` are all that were found, opened or not. */
export function templatesOf(opened: readonly OpenedPage[], paths: readonly string[]): Template[] {
  const groups: OpenedPage[][] = [];
  for (const page of opened.toSorted((one, other) => one.path.localeCompare(other.path, 'en'))) {
    const group = groups.find((members) => members.some((member) => isSameTemplate(member, page)));
    if (group) group.push(page);
    else groups.push([page]);
  }
  const templates = groups.map((group) => ({
    pattern: '',
    page: mostTypical(group),
    paths: group.map(({ path }) => path),
  }));
  const templateOf = new Map(
    templates.flatMap((each) => each.paths.map((path) => [path, each] as const)),
  );
  const largestKind = new Map<Template, number>();

  for (const [kind, ofKind] of kindsOf(paths)) {
    const seen = ofKind.flatMap((path) => templateOf.get(path) ?? []);
    const countOf = (template: Template) => seen.filter((each) => each === template).length;
    const usual = seen.toSorted((one, other) => countOf(other) - countOf(one))[0];
    if (!usual) continue;
    const unopened = ofKind.filter((path) => !templateOf.has(path));
    usual.paths = usual.paths.concat(unopened);
    for (const template of new Set(seen)) {
      const size = countOf(template) + (template === usual ? unopened.length : 0);
      if (size <= (largestKind.get(template) ?? 0)) continue;
      largestKind.set(template, size);
      template.pattern = size > 1 ? kind : template.page.path;
    }
  }
  const rank = ({ page, paths }: Template) => (page.path === '/' ? Infinity : paths.length);
  return templates.sort((one, other) => rank(other) - rank(one));
}

/** The one most like the rest, among those with no query if there are any. */
function mostTypical(group: OpenedPage[]): OpenedPage {
  const score = (page: OpenedPage) =>
    group.reduce(
      (sum, other) => sum + likeness(page, other),
      page.path.includes('?') ? -group.length : 0,
    );
  return group.reduce((best, page) => (score(page) > score(best) ? page : best));
}

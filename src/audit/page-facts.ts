// What a reader of HTML finds in it, with no browser.
import { DomUtils, parseDocument } from 'htmlparser2';
import type { Masker } from '../system/secrets.ts';
import type { PageFacts } from '../verdict/single-site/agent-readiness.ts';

type Root = ReturnType<typeof parseDocument>;
type Node = Root['children'][number];

const NOT_CONTENT = ['head', 'script', 'style', 'template', 'svg', 'title'];
const LONGEST_LABEL = 200;
const MOST_DATA_TYPES = 10;

export function pageFacts(html: string, url: string, mask: Masker, hasScripts = false): PageFacts {
  const root = parseDocument(html);
  if (hasScripts) DomUtils.getElementsByTagName('noscript', root).forEach(DomUtils.removeElement);
  const elements = DomUtils.findAll(() => true, root.children);
  const named = (name: string) => elements.filter((element) => element.name === name);
  const label = (text = '') => mask(text).replace(/\s+/g, ' ').trim().slice(0, LONGEST_LABEL);
  const title = named('title').find(({ parent }) => !parent || !isNamed(parent, 'svg'));
  const description = named('meta').find(({ attribs }) =>
    /^description$/i.test(attribs.name ?? ''),
  );
  const blocks = named('script')
    .filter(({ attribs }) => attribs.type?.trim().toLowerCase() === 'application/ld+json')
    .map((block) => jsonLdTypes(DomUtils.textContent(block)));
  const dataTypes = [
    ...blocks.flatMap((types) => types ?? []),
    ...elements.flatMap(({ attribs }) => attribs.itemtype ?? attribs.typeof ?? []),
  ].map((type) => label(type.replace(/.*[/#:]/, '')));
  const links = named('a')
    .flatMap(
      ({ attribs: { href } }) => (href && !href.startsWith('#') && URL.parse(href, url)) || [],
    )
    .filter(({ protocol }) => /^https?:$/.test(protocol))
    .map(({ host, pathname }) => host + pathname);
  return {
    // Chinese, Japanese and Thai have no spaces, so there each character stands for a word.
    words:
      textOf(root)
        .toLowerCase()
        .match(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]|[\p{L}\p{M}]+/gu) ?? [],
    links: [...new Set(links)],
    title: label(title && DomUtils.textContent(title)),
    description: label(description?.attribs.content),
    dataTypes: [...new Set(dataTypes)].filter(Boolean).slice(0, MOST_DATA_TYPES),
    brokenDataBlocks: blocks.filter((types) => !types).length,
  };
}

const isNamed = (node: Node, ...names: string[]) => 'name' in node && names.includes(node.name);

function textOf(root: Root): string {
  const parts: string[] = [];
  const waiting: Node[] = [root];
  for (const node of waiting) {
    if (node.type === 'text') parts.push(node.data);
    if (isNamed(node, ...NOT_CONTENT)) continue;
    for (const child of DomUtils.getChildren(node)) waiting.push(child);
  }
  return parts.join(' ');
}

/** Null if it is not JSON. */
function jsonLdTypes(text: string): string[] | null {
  try {
    const things = [JSON.parse(text)].flat().flatMap((each) => each?.['@graph'] ?? each);
    return things.flatMap((thing) => thing?.['@type'] ?? []).map(String);
  } catch {
    return null;
  }
}

// Runs in the page. Markup moves between builds, and classes, ids and file names are generated.
import type { Traits } from '../../config/page-findings.ts';
import { squeezed } from '../in-page/whole-tree.ts';

const TEXT_READ = 2000;
const ANCHORS = ['data-testid', 'data-test', 'data-cy', 'name', 'id'];
/** Ids such as `:r1:`, `_r_a_` and `mui-12` are counted out as a page renders. */
const GENERATED_ID = /[\d:«]|_r_/i;
const CONTENT_HASH = /[.-](?=[\w-]*[\dA-Z])[\w-]{8,}(?=\.\w+$)/;

export function traitsOf(element: Element): Traits {
  const attribute = (name: string) => element.getAttribute(name) ?? '';
  const isWholePage = element === document.documentElement || element === document.body;
  const anchor = ANCHORS.find(
    (name) => attribute(name) && !(name === 'id' && GENERATED_ID.test(attribute(name))),
  );
  const content = [
    textOf(element),
    ...['aria-label', 'alt', 'placeholder', 'title'].map(attribute),
    ...['href', 'src'].map((name) => fileOf(attribute(name))),
  ];
  return {
    kind: squeezed(`${element.localName} ${attribute('role')} ${attribute('type')}`),
    anchor: anchor && !isWholePage ? attribute(anchor) : '',
    content: isWholePage ? 'page' : squeezed(content.join(' ')),
    near: isWholePage ? '' : textAround(element),
    classes: [...element.classList].sort().join(' '),
    place: placeOf(element),
  };
}

const texts = new WeakMap<Element, string>();

function textOf(element: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: that holds the code of scripts too
  const shown = () => (element instanceof HTMLElement ? element.innerText : element.textContent);
  const text = texts.get(element) ?? squeezed(String(shown()).slice(0, TEXT_READ));
  texts.set(element, text);
  return text;
}

function fileOf(address: string): string {
  const url = address ? URL.parse(address, document.baseURI) : null;
  // An image optimiser has one path, and names the picture in its query.
  const path = url?.searchParams.get('url') ?? url?.pathname ?? '';
  return path.slice(0, TEXT_READ).replace(CONTENT_HASH, '');
}

function parentOf(element: Element): Element | null {
  const parent = element.parentNode;
  return parent instanceof ShadowRoot ? parent.host : element.parentElement;
}

function textAround(element: Element): string {
  for (let outer = parentOf(element); outer; outer = parentOf(outer)) {
    if (textOf(outer) !== textOf(element)) return textOf(outer);
  }
  return '';
}

function placeOf(element: Element): string {
  let nth = 1;
  for (let each = element.previousElementSibling; each; each = each.previousElementSibling) {
    if (each.localName === element.localName) nth++;
  }
  const parent = parentOf(element);
  return `${parent ? placeOf(parent) : ''}/${element.localName}${nth}`;
}

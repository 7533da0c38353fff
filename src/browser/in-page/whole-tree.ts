// The document as it is drawn, with its open shadow roots.
import type { Box } from '../../config/page-findings.ts';
import { describeElement } from './describe-element.ts';

export function allRoots(root: Document | ShadowRoot = document): (Document | ShadowRoot)[] {
  const hosted = [...root.querySelectorAll('*')].flatMap(({ shadowRoot }) => shadowRoot ?? []);
  return [root, ...hosted.flatMap((each) => allRoots(each))];
}

export function allElements(selector = '*'): Element[] {
  return allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
}

export function describeAcrossRoots(element: Element): string {
  const root = element.getRootNode();
  const outer = root instanceof ShadowRoot ? `${describeAcrossRoots(root.host)} >> ` : '';
  return outer + describeElement(element);
}

/** From the document's left edge. A right-to-left page counts `scrollX` back from its right. */
export function scrolledRight(): number {
  const { scrollWidth, clientWidth } = document.documentElement;
  const isReversed =
    getComputedStyle(document.body ?? document.documentElement).direction === 'rtl';
  return scrollX + (isReversed ? scrollWidth - clientWidth : 0);
}

/** In whole pixels from the document's corner. Null for what takes up no room. */
export function boxOf(drawn: Element | Range): Box | null {
  const { left, top, right, bottom } = drawn.getBoundingClientRect();
  if (right <= left || bottom <= top) return null;
  const offset = scrolledRight();
  const [x, y] = [Math.floor(left + offset), Math.floor(top + scrollY)];
  return { x, y, width: Math.ceil(right + offset) - x, height: Math.ceil(bottom + scrollY) - y };
}

export const squeezed = (text: string | null | undefined) =>
  (text ?? '').replace(/\s+/g, ' ').trim();

// Runs in a settled page, in a world of its own, and says what a visitor can see there.
import type { Looker } from './looker.ts';

const MAX_WORDS = 5000;
/** Icons come and go as inline SVG, fonts or images, and nobody would call that content. */
const LEAST_IMAGE_PX = 48;
const CONTROLS =
  'a, button, input, select, textarea, label, summary, iframe, video, [role=button], [onclick]';

function* nodesUnder(root: Node): Generator<Node> {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    yield node;
    if (node instanceof Element && node.shadowRoot) yield* nodesUnder(node.shadowRoot);
  }
}

function content(isFirstScreen: boolean) {
  // Further down, a page may fade its content in as it is scrolled to.
  const isShown = (element: Element | null) =>
    element?.checkVisibility({ visibilityProperty: true, opacityProperty: isFirstScreen });
  const isThere = ({ top, bottom, left, right, width }: DOMRect) =>
    !isFirstScreen ||
    (width > 1 && bottom > 0 && top < innerHeight && right > 0 && left < innerWidth);
  const words = new Set<string>();
  const range = document.createRange();
  const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
  let images = 0;
  for (const node of nodesUnder(document.body)) {
    if (node instanceof Element) {
      if (!node.matches('img, video, canvas, iframe') || !isShown(node)) continue;
      const box = node.getBoundingClientRect();
      if (Math.min(box.width, box.height) >= LEAST_IMAGE_PX && isThere(box)) images++;
    } else if (words.size < MAX_WORDS && node.textContent?.trim() && isShown(node.parentElement)) {
      range.selectNodeContents(node);
      if (!isThere(range.getBoundingClientRect())) continue;
      for (const { segment } of segmenter.segment(node.textContent.toLowerCase())) {
        // Numbers are left out: clocks, counters and prices change by themselves.
        if (/^\p{L}[^\d]{0,39}$/u.test(segment)) words.add(segment);
      }
    }
  }
  return { words: [...words], images };
}

function quietSpot(): [number, number] | null {
  for (const across of [0.5, 0.01]) {
    for (let down = 0.5; down < 1.45; down += 0.1) {
      const [x, y] = [innerWidth * across, innerHeight * (down % 1)];
      const element = document.elementFromPoint(x, y);
      if (element && !element.closest(CONTROLS) && getComputedStyle(element).cursor !== 'pointer') {
        return [x, y];
      }
    }
  }
  return null;
}

function scrollOn(): boolean {
  const before = scrollY;
  scrollBy({ top: innerHeight, behavior: 'instant' });
  return scrollY > before;
}

(globalThis as unknown as { cwvLook: Looker }).cwvLook = { content, quietSpot, scrollOn };

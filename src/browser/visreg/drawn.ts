// Runs in the page. Lists what is drawn where, and how it is styled.
import type { Box } from '../../config/page-findings.ts';
import { allElements, boxOf, describeAcrossRoots, squeezed } from '../in-page/whole-tree.ts';

export interface Drawn {
  element: string;
  box: Box;
  /** Text or a picture, as against a container. */
  isContent: boolean;
}

/** An element's appearance in terms that do not depend on the machine's fonts or renderer. */
export interface Look {
  element: string;
  box: Box;
  /** Its tag and its own text. */
  identity: string;
  /** Lines of `property:value`. */
  style: string;
}

const MEDIA = ['img', 'svg', 'canvas', 'video', 'iframe', 'input', 'textarea', 'select'];
const SIDES = ['top', 'right', 'bottom', 'left'];
/** A list of our own, since each release of Chromium adds properties. */
const PROPERTIES = [
  ...`color accent-color opacity filter backdrop-filter box-shadow mix-blend-mode clip-path
    background-color background-image background-size background-position mask-image object-fit
    object-position fill stroke stroke-width outline-style outline-color font-family font-size
    font-weight font-style line-height letter-spacing text-align text-transform text-shadow
    text-decoration-line text-overflow text-wrap-mode list-style-type vertical-align direction
    display position float z-index overflow-x overflow-y transform translate rotate scale width
    height min-width min-height max-width max-height aspect-ratio order flex-direction flex-wrap
    flex-grow flex-basis justify-content align-items align-self row-gap column-gap column-count
    grid-template-columns grid-column-start grid-row-start border-top-left-radius
    border-bottom-right-radius`.split(/\s+/),
  ...SIDES.flatMap((side) => [side, `margin-${side}`, `padding-${side}`]),
  ...SIDES.flatMap((side) => ['width', 'style', 'color'].map((part) => `border-${side}-${part}`)),
];
const PSEUDO_PROPERTIES = ['content', 'color', 'background-color', 'background-image', 'opacity'];

function visibleElements(): { node: Element; box: Box }[] {
  return allElements().flatMap((node) => {
    const isShown = node.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    const box = isShown && boxOf(node);
    return box ? [{ node, box }] : [];
  });
}

const ownText = (node: Element) =>
  [...node.childNodes].filter((child) => child instanceof Text && child.data.trim());

/** The lines that an element's own text is on. */
function textBox(node: Element, box: Box): Box | null {
  const texts = ownText(node);
  const [first, last] = [texts[0], texts.at(-1)];
  if (!first || !last) return null;
  const range = new Range();
  range.setStartBefore(first);
  range.setEndAfter(last);
  const lines = boxOf(range);
  return lines && { ...box, y: lines.y, height: lines.height };
}

export function listDrawn(): Drawn[] {
  return visibleElements().flatMap(({ node, box }) => {
    if (node instanceof SVGElement && node.ownerSVGElement) return [];
    const element = describeAcrossRoots(node);
    const text = textBox(node, box);
    const whole = { element, box, isContent: MEDIA.includes(node.localName) };
    return text ? [{ element, box: text, isContent: true }, whole] : [whole];
  });
}

export function listLooks(): Look[] {
  return visibleElements().map(({ node, box }) => {
    // Unlike `getComputedStyle`, this gives `auto` and `50%`, not what the layout made of them.
    const computed = node.computedStyleMap();
    const text = squeezed(
      ownText(node)
        .map(({ textContent }) => textContent)
        .join(''),
    );
    const style = [
      ...PROPERTIES.map((name) => `${name}:${computed.get(name)}`),
      ...pseudoStyles(node),
      ...contentOf(node),
    ];
    return {
      element: describeAcrossRoots(node),
      box: textBox(node, box) ?? box,
      identity: `${node.localName} ${text}`.trim(),
      style: style.join('\n'),
    };
  });
}

function pseudoStyles(node: Element): string[] {
  return ['::before', '::after'].flatMap((pseudo) => {
    const style = getComputedStyle(node, pseudo);
    if (style.content === 'none') return [];
    return PSEUDO_PROPERTIES.map((name) => `${pseudo} ${name}:${style.getPropertyValue(name)}`);
  });
}

function contentOf(node: Element): string[] {
  if (node instanceof HTMLImageElement) return [`image:url("${node.currentSrc}")`];
  if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) {
    const value = node.type === 'password' ? node.value.length : node.value;
    return [`field:${node.type} ${node.placeholder} ${value} ${node.matches(':checked')}`];
  }
  if (node instanceof HTMLSelectElement) return [`choice:${node.selectedOptions[0]?.text}`];
  if (!(node instanceof SVGElement)) return [];
  const shape = [...node.attributes].filter(({ name }) => !/^(id|class|data-|aria-)/.test(name));
  return shape.map(({ name, value }) => `${name}:${value}`);
}

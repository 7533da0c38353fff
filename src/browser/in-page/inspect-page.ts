import type { PageState } from './messages.ts';

/** Reads layout, so call it only once the timing is over. */
export function inspectPage(hasLcp: boolean): PageState {
  const fields = [...document.querySelectorAll('input[type=password]')];
  return {
    url: location.href,
    hasContent: hasLcp || hasContent(),
    asksForPassword: fields.some((field) => field.checkVisibility()),
    noLcpReason: hasLcp ? undefined : whyNoLcp(),
  };
}

function hasContent(): boolean {
  const media = [...document.querySelectorAll('img, svg, canvas, video, iframe, input')];
  // biome-ignore lint/performance/useDomNodeTextContent: only text that is shown counts
  return Boolean(document.body?.innerText.trim()) || media.some((each) => each.checkVisibility());
}

function whyNoLcp(): string {
  const elements = [...document.querySelectorAll('body, body *')].slice(0, 2000);
  const fillsScreen = (element: Element) => {
    const { width, height } = element.getBoundingClientRect();
    return width >= innerWidth * 0.95 && height >= innerHeight * 0.95;
  };
  const showsImage = (element: Element) =>
    element.localName === 'img' || getComputedStyle(element).backgroundImage.includes('url(');
  const mayFade = (element: Element) => {
    const { animationName, transitionDuration, opacity } = getComputedStyle(element);
    return animationName !== 'none' || transitionDuration !== '0s' || opacity === '0';
  };
  if (elements.some((element) => showsImage(element) && fillsScreen(element))) {
    return 'the content is an image that fills the screen, which Chromium takes for a background';
  }
  if (elements.some(mayFade)) {
    return 'the content seems to fade in from zero opacity, which Chromium does not count';
  }
  if (elements.some(({ localName }) => ['canvas', 'svg', 'iframe'].includes(localName))) {
    return 'the content is in a canvas, an SVG or a frame, which LCP does not see';
  }
  return 'no text or detailed image was painted on the screen';
}

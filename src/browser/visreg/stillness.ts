// Runs in the page. Brings out what waits to be scrolled to, and stops what moves.
import { allElements, allRoots } from '../in-page/whole-tree.ts';

const DOM_QUIET_MS = 150;
const DOM_WAIT_MS = 3000;
/** Ending one transition can start the next. */
const ANIMATION_CHAIN = 10;

const nextFrame = () => new Promise(requestAnimationFrame);

export function loadEverything(): void {
  for (const element of allElements()) {
    if (element.getAttribute('loading') === 'lazy') element.setAttribute('loading', 'eager');
    if (element instanceof HTMLElement && getComputedStyle(element).contentVisibility === 'auto') {
      element.style.contentVisibility = 'visible';
    }
  }
}

/** Down to where the page ends now, so an endless feed ends too, and back. */
export async function scrollThrough(limit: number, isUnheard: boolean): Promise<void> {
  const end = Math.min(document.documentElement.scrollHeight, limit);
  if (end <= innerHeight) return;
  const stop = (event: Event) => event.stopImmediatePropagation();
  if (isUnheard) addEventListener('scroll', stop, { capture: true });
  const stops = Array.from({ length: Math.ceil(end / innerHeight) }, (_, n) => n * innerHeight);
  for (const top of [...stops, scrollY]) {
    scrollTo({ top, behavior: 'instant' });
    await nextFrame();
    await nextFrame();
  }
  removeEventListener('scroll', stop, { capture: true });
}

/** How much of an app is out of sight, if a pane that fills the window scrolls instead of it. */
export function heightHiddenInPane(): number {
  if (document.documentElement.scrollHeight > innerHeight + 1) return 0;
  const panes = allElements().filter(
    (element) =>
      element.clientHeight >= innerHeight * 0.6 &&
      element.clientWidth >= innerWidth * 0.5 &&
      /auto|scroll/.test(getComputedStyle(element).overflowY),
  );
  return Math.max(0, ...panes.map(({ scrollHeight, clientHeight }) => scrollHeight - clientHeight));
}

/** Waits out animations that scripts drive, such as a number that counts up. */
export function domQuiet(): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      observer.disconnect();
      resolve();
    };
    let quiet = setTimeout(end, DOM_QUIET_MS);
    const observer = new MutationObserver(() => {
      clearTimeout(quiet);
      quiet = setTimeout(end, DOM_QUIET_MS);
    });
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    for (const root of allRoots()) observer.observe(root, everything);
    setTimeout(end, DOM_WAIT_MS);
  });
}

/** A page that prints its own address would differ by the port that each side was given. */
function hidePort(): void {
  if (!location.port) return;
  const without = (text: string) => text.replaceAll(location.host, 'localhost');
  for (const element of allElements(':not(script, style)')) {
    const isField = element instanceof HTMLInputElement && element.value.includes(location.host);
    if (isField) element.value = without(element.value);
    for (const child of element.childNodes) {
      if (child instanceof Text && child.data.includes(location.host))
        child.data = without(child.data);
    }
  }
}

/** Uses no timer or animation frame: a frame that is sandboxed or out of sight gets none. */
export async function holdStill(): Promise<void> {
  hidePort();
  for (const element of allElements('video, svg, img')) rewind(element);
  const images = allElements('img').filter((each) => each instanceof HTMLImageElement);
  const decoded = images.filter(({ complete }) => complete).map((image) => image.decode());
  await Promise.allSettled(decoded);
  for (let link = 0; link < ANIMATION_CHAIN; link++) {
    const running = allRoots()
      .flatMap((root) => root.getAnimations())
      .filter(
        ({ playState, timeline }) => playState === 'running' && timeline === document.timeline,
      );
    if (running.length === 0) return;
    running.forEach(stopAnimation);
    await Promise.resolve();
  }
}

function stopAnimation(animation: Animation): void {
  const ends = Number.isFinite(animation.effect?.getComputedTiming().endTime);
  if (ends && animation.playbackRate !== 0) animation.finish();
  else animation.cancel();
}

function rewind(element: Element): void {
  if (element instanceof HTMLVideoElement && (element.autoplay || !element.paused)) {
    element.pause();
    element.currentTime = 0;
  } else if (element instanceof SVGSVGElement) {
    element.pauseAnimations();
    element.setCurrentTime(0);
  } else if (element instanceof HTMLImageElement && /\.gif($|[?&])/i.test(element.currentSrc)) {
    showFirstFrame(element);
  }
}

/** A canvas always draws an animated image's first frame. */
function showFirstFrame(image: HTMLImageElement): void {
  const { naturalWidth: width, naturalHeight: height } = image;
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  try {
    canvas.getContext('2d')?.drawImage(image, 0, 0);
    image.style.content = `url("${canvas.toDataURL()}")`;
  } catch {
    // It is broken, or from another origin. Then it is masked as noise if it moves.
  }
}

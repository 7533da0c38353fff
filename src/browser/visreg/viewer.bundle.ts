// What a capture needs inside a page.
import { allElements, boxOf, scrolledRight } from '../in-page/whole-tree.ts';
import { listDrawn, listLooks } from './drawn.ts';
import {
  domQuiet,
  heightHiddenInPane,
  holdStill,
  loadEverything,
  scrollThrough,
} from './stillness.ts';

const frames = () => allElements('iframe, frame').filter((frame) => boxOf(frame));

const viewer = {
  loadEverything,
  scrollThrough,
  heightHiddenInPane,
  domQuiet,
  holdStill,
  listDrawn,
  listLooks,
  frames,
  frameBoxes: () => frames().flatMap((frame) => boxOf(frame) ?? []),
  areas() {
    const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
    return {
      document: { x: 0, y: 0, width: scrollWidth, height: scrollHeight },
      viewport: { x: scrolledRight(), y: scrollY, width: innerWidth, height: innerHeight },
    };
  },
};

export type ViewerCalls = typeof viewer;

Object.assign(globalThis, { cwvViewer: viewer });

// Runs axe in one frame. axe itself is evaluated first, from its own package.
import type Axe from 'axe-core';
import type { Violation } from '../../config/page-findings.ts';
import { boxOf, describeAcrossRoots, squeezed } from '../in-page/whole-tree.ts';
import type { FrameScan, ScanRules } from './scan.ts';
import { traitsOf } from './traits.ts';

declare const axe: typeof Axe;

/** These judge a page as a whole, and a frame is only a part of one. */
const PAGE_RULES = [
  'bypass',
  'document-title',
  'html-has-lang',
  'landmark-one-main',
  'meta-viewport',
  'meta-viewport-large',
  'page-has-heading-one',
  'region',
];
const MARKUP_READ = 2000;

// axe yields between its rules, and no timer ever fires in a frame that is sandboxed without
// scripts. Never yielding to the page also keeps it from changing in mid-scan.
globalThis.setTimeout = new Proxy(setTimeout, {
  apply: (target, _, args) =>
    args[1] ? Reflect.apply(target, globalThis, args) : Promise.resolve().then(args[0]),
});

const scanner = {
  /** The frames that the last scan met. */
  frames: [] as Element[],

  async scan(rules: ScanRules, isTop: boolean): Promise<FrameScan> {
    const { tags, disableRules = [], exclude = [] } = rules;
    const off = [...disableRules, ...(isTop ? [] : PAGE_RULES)];
    const unknownTag = tags?.find((tag) => axe.getRules([tag]).length === 0);
    if (unknownTag) throw new Error(`No axe rule has the tag "${unknownTag}".`);

    const context = { exclude };
    const { violations } = await axe.run(context, {
      ...(tags && { runOnly: tags }),
      rules: Object.fromEntries(off.map((id) => [id, { enabled: false }])),
      resultTypes: ['violations'],
      elementRef: true,
      selectors: false,
      iframes: false,
      preload: false,
    });
    scanner.frames = axe.utils
      .getFrameContexts(context)
      .flatMap(({ frameSelector }) => axe.utils.shadowSelect(frameSelector) ?? []);
    return {
      violations: violations.flatMap((rule) => rule.nodes.map((node) => violationOf(rule, node))),
      frames: scanner.frames.map((frame) => ({
        element: describeAcrossRoots(frame),
        box: boxOf(frame),
      })),
    };
  },
};

function violationOf({ id, help, helpUrl }: Axe.Result, node: Axe.NodeResult): Violation {
  const element = node.element ?? document.documentElement;
  const checks = [...node.all, ...node.none, ...node.any];
  return {
    rule: id,
    impact: node.impact ?? 'minor',
    help,
    helpUrl: helpUrl.replace(/\?.*/, ''),
    detail: squeezed(checks.map(({ message }) => message).join('; ')),
    element: describeAcrossRoots(element),
    // A field's value may be what a scenario typed.
    html: squeezed(element.outerHTML.slice(0, MARKUP_READ)).replace(/ value="[^"]*("|$)/g, ''),
    box: boxOf(element),
    traits: traitsOf(element),
  };
}

Object.assign(globalThis, { cwvScanner: scanner });

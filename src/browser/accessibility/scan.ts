// One axe scan of one open page, with its frames and shadow roots.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Page } from 'playwright-core';
import type { AccessibilityOptions } from '../../config/check-settings.ts';
import type { Box, Traits, Violation } from '../../config/page-findings.ts';
import { readBundle } from '../../system/paths.ts';
import type { Masker } from '../../system/secrets.ts';
import { TIMED_OUT, within } from '../../system/timeouts.ts';
import { topWorld, type World } from '../worlds.ts';

const SCAN_LIMIT_MS = 90_000;
const TRAIT_LENGTH = 120;

export type ScanRules = Partial<Omit<AccessibilityOptions, 'failOnViolation'>>;

export interface FrameScan {
  violations: Violation[];
  frames: { element: string; box: Box | null }[];
}

let scripts: string | undefined;

/** Every violation on the page as it stands, with its text masked. Throws if the scan fails. */
export async function scanPage(
  page: Page,
  rules: ScanRules,
  { mask, signal }: { mask: Masker; signal: AbortSignal },
): Promise<Violation[]> {
  const scanning = topWorld(page).then((world) => scanFrame(world, rules, true));
  const violations = await within(SCAN_LIMIT_MS, scanning, signal);
  if (violations === TIMED_OUT) throw new Error(`It took over ${SCAN_LIMIT_MS / 1000} s.`);
  return violations.map((violation) => masked(violation, mask));
}

async function scanFrame(world: World, rules: ScanRules, isTop: boolean): Promise<Violation[]> {
  // Read as text: our own process has no use for axe, and need not compile it.
  scripts ??= [
    readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'),
    readBundle('scanner'),
  ].join(';\n');
  await world.evaluate(scripts);
  const { violations, frames } = await world.evaluate<FrameScan>(
    `cwvScanner.scan(${JSON.stringify(rules)}, ${isTop})`,
  );
  for (const [index, frame] of frames.entries()) {
    const inner = await world.enter(`cwvScanner.frames[${index}]`);
    // A frame that is blocked or did not load holds Chromium's error page.
    if (!inner || (await inner.evaluate('location.protocol')) === 'chrome-error:') continue;
    for (const each of await scanFrame(inner, rules, false)) violations.push(inFrame(each, frame));
  }
  return violations;
}

function inFrame(violation: Violation, frame: FrameScan['frames'][number]): Violation {
  const { box, element, traits } = violation;
  return {
    ...violation,
    element: `${frame.element} >> ${element}`,
    box: box && frame.box && { ...box, x: box.x + frame.box.x, y: box.y + frame.box.y },
    traits: { ...traits, kind: `framed ${traits.kind}` },
  };
}

function masked(violation: Violation, mask: Masker): Violation {
  const { detail, element, html, traits } = violation;
  const short = Object.entries(traits).map(([name, text]) => [
    name,
    name === 'place' ? text : mask(text).slice(0, TRAIT_LENGTH),
  ]);
  return {
    ...violation,
    detail: mask(detail).slice(0, 500),
    element: mask(element),
    html: mask(html).slice(0, 200),
    traits: Object.fromEntries(short) as Traits,
  };
}

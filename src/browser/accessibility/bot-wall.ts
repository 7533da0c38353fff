// Bot protection shows a page of its own, which scans clean and looks the same on both sides.
import type { Page } from 'playwright-core';
import { TIMED_OUT, within } from '../../system/timeouts.ts';

/** A real page may hold a captcha, or write about one, but it has more than this to say. */
const LONGEST_WALL = 1000;
const WALL_TITLE =
  /^(just a moment|attention required|access to this page has been denied|pardon our interruption|vercel security checkpoint|human verification|are you a (robot|human))/i;
const WALL_TEXT =
  /checking (your browser|if the site connection is secure)|verif(y|ying) (that )?you are (a )?human|unusual traffic from your|access denied.*reference #\d/is;
const WALL_PARTS = [
  '#challenge-form',
  '#challenge-running',
  '#px-captcha',
  'iframe[src*="captcha-delivery.com"]',
  'iframe[src*="_Incapsula_Resource"]',
].join();

export async function isBotWall(page: Page): Promise<boolean> {
  // A load that is refused ends with its status, before the page that explains it is there.
  await page
    .waitForURL(/^(http|chrome-error)/, { waitUntil: 'domcontentloaded', timeout: 2000 })
    .catch(() => {});
  const reading = page.evaluate(
    ({ parts, length }) => ({
      title: document.title,
      // biome-ignore lint/performance/useDomNodeTextContent: only text that is shown counts
      text: document.body.innerText.slice(0, length + 1),
      hasPart: document.querySelector(parts) !== null,
      hasField: document.querySelector('input[type=email], input[type=password]') !== null,
    }),
    { parts: WALL_PARTS, length: LONGEST_WALL },
  );
  const seen = await within(5000, reading).catch(() => null);
  if (!seen || seen === TIMED_OUT || seen.text.length > LONGEST_WALL) return false;
  // A short sign-in form may well ask its user to verify that they are human.
  return (
    seen.hasPart || WALL_TITLE.test(seen.title) || (WALL_TEXT.test(seen.text) && !seen.hasField)
  );
}

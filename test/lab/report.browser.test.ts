import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../src/browser/launch.ts';
import { costs, labWith } from './support.ts';

const MARKUP = '</pre></script><img src=x onerror=alert(1)>';

test('the report is dark, offline and accessible, and text in it stays text', async () => {
  const commands = [costs(5), `echo '${MARKUP}'; ${costs(4)}`, `echo '${MARKUP}'; exit 1`];
  const lab = await labWith({ question: MARKUP, commands });
  await lab.run();
  const { browser, close } = await launchBrowser();
  onTestFinished(close);
  const page = await browser.newPage({
    viewport: { width: 390, height: 800 },
    colorScheme: 'light',
  });
  const noise = [];
  page.on('console', (message) => noise.push(message.text()));
  page.on('pageerror', (error) => noise.push(error.message));
  await page.goto(pathToFileURL(join(lab.path, 'REPORT.html')).href);
  page.on('request', (request) => noise.push(request.url()));

  await page.getByRole('navigation').getByRole('link', { name: 'v2' }).click();
  await page.locator('#v2 .plot.samples svg').waitFor();
  await page.locator('#v2').getByText('transcript.log').click();
  expect(await page.locator('#v2 pre').last().innerText()).toContain(MARKUP);
  expect(await page.locator('h1').innerText()).toBe(MARKUP);
  expect(await page.locator('img').count()).toBe(0);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
  expect(noise).toEqual([]);

  await page.evaluate(axe.source);
  for (const scheme of ['dark', 'light']) {
    expect(await page.evaluate('getComputedStyle(document.body).colorScheme')).toBe(scheme);
    expect(await page.evaluate('axe.run().then(({ violations }) => violations)')).toEqual([]);
    await page.getByRole('button', { name: 'Dark' }).press('Enter');
  }
});

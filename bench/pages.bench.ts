// A run of 200 pages against one of 20: a site's two builds, with one page in 20 changed. It is
// timing alone; `checks` has the same figures for screenshots and scans.
import { folderWith } from '../test/support/folders.ts';
import { ARTICLE, busyScript, HERO, heroImage, page } from '../test/support/sites.ts';
import { timedWithMemory } from './support/timing.ts';

const hero = heroImage(20);

async function comparePages(count) {
  const numbers = Array.from({ length: count }, (_, number) => number);
  const build = (busyMs) =>
    folderWith({
      'hero.png': hero,
      ...Object.fromEntries(
        numbers.map((number) => [
          `${number}.html`,
          page(
            `${HERO}${ARTICLE}${number}`,
            `<script>${busyScript(number % 20 ? 0 : busyMs)}</script>`,
          ),
        ]),
      ),
    });
  const pages = numbers.map((number) => `/${number}`).join();
  const args = [
    'compare',
    build(0),
    build(150),
    '--pages',
    pages,
    '--viewports',
    'desktop',
    '--categories',
    'perf',
  ];
  const { json, seconds, megabytes } = await timedWithMemory(args);
  const wrong = json.tests.filter(
    ({ chips }, number) => chips[0].tag !== (number % 20 ? 'no difference' : 'regression'),
  );
  return { secondsEach: seconds / count, megabytes, wrong: wrong.length };
}

export default async function measure() {
  const few = await comparePages(20);
  const many = await comparePages(200);
  return [
    { name: 'a page, of 20', value: few.secondsEach, unit: 's' },
    { name: 'a page, of 200', value: many.secondsEach, unit: 's' },
    {
      name: 'time a page, 200 against 20',
      value: many.secondsEach / few.secondsEach,
      unit: '×',
      atMost: 1.1,
    },
    { name: 'peak memory, 20 pages', value: few.megabytes, unit: 'MB' },
    { name: 'peak memory, 200 pages', value: many.megabytes, unit: 'MB', atMost: 250 },
    {
      name: 'memory, 200 against 20',
      value: many.megabytes / few.megabytes,
      unit: '×',
      atMost: 1.25,
    },
    { name: 'wrong verdicts', value: few.wrong + many.wrong, atMost: 0 },
  ];
}

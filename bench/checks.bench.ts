// What the visual and accessibility checks cost, through the built command.
import sharp from 'sharp';
import { page, serveRoutes } from '../test/support/sites.ts';
import { timedWithMemory } from './support/timing.ts';

const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));

/** A shop's listing: a menu, 24 cards with photographs, a form and a footer; 330 elements. */
function listing(number, brand) {
  const links = (count) =>
    many(count, (n) => `<li><a href="/${n}">Department ${n}</a></li>`).join('');
  const card = (
    n,
  ) => `<article><img src="/${n % 6}.jpg" alt="" loading="lazy" width="160" height="100">
    <h2><a href="/${n}">Rope ${number}-${n}</a></h2><p>Three strands, <b>${n + 4} mm</b>, sold by the metre.</p>
    <p><span>${n + 2} euros</span> <button>Add</button></p></article>`;
  const style = `<style>body { font: 16px/1.5 system-ui } ul, section { display: flex; flex-wrap: wrap; gap: 24px }
    article { width: 160px; padding: 8px; border-radius: 8px; box-shadow: 0 1px 4px #0004 }
    button { background: ${brand}; color: #fff; border: 0; padding: 8px }</style>`;
  return page(
    `<ul>${links(12)}</ul><h1>Ropes ${number}</h1><section>${many(24, card).join('')}</section>
    <form><label>Email <input type="email"></label><button>Join</button></form><ul>${links(30)}</ul>`,
    style,
  );
}

async function shop() {
  const noise = { type: 'gaussian', mean: 128, sigma: 40 };
  const photograph = () =>
    sharp({ create: { width: 320, height: 200, channels: 3, background: 'grey', noise } })
      .blur(2)
      .jpeg()
      .toBuffer();
  const photographs = await Promise.all(many(6, photograph));
  return (colour) =>
    serveRoutes({
      ...Object.fromEntries(photographs.map((bytes, n) => [`/${n}.jpg`, bytes])),
      ...Object.fromEntries(many(50, (n) => [`/${n}`, listing(n, colour)])),
    });
}

async function check(sides, pages, viewport, chip) {
  const flags = ['--pages', many(pages, (n) => `/${n}`).join(), '--viewports', viewport];
  const args = [
    'compare',
    ...sides.map(({ url }) => url),
    '--categories',
    'visreg,accessibility',
    ...flags,
  ];
  const { json, seconds, megabytes } = await timedWithMemory(args);
  const wrong = json.tests.find(({ chips }) => !chips.some(({ tag }) => tag === chip));
  if (wrong) throw new Error(`${wrong.id} is not "${chip}", but ${JSON.stringify(wrong.chips)}.`);
  return { seconds: seconds / pages, megabytes };
}

export default async function measure() {
  const serve = await shop();
  const [baseline, same, changed] = await Promise.all(['#2060c0', '#2060c0', '#3070d0'].map(serve));
  try {
    const few = await check([baseline, same], 5, 'phone', 'no difference');
    const lots = await check([baseline, same], 50, 'phone', 'no difference');
    const desktop = await check([baseline, same], 5, 'desktop', 'no difference');
    const failing = await check([baseline, changed], 5, 'desktop', 'visual change');
    return [
      { name: 'a test on a phone, of 5', value: few.seconds, unit: 's', atMost: 4 },
      { name: 'a test on a phone, of 50', value: lots.seconds, unit: 's', atMost: 4 },
      { name: 'a test on a desktop, of 5', value: desktop.seconds, unit: 's', atMost: 4 },
      { name: 'one that finds a change, and looks again', value: failing.seconds, unit: 's' },
      {
        name: 'time a test, 50 against 5',
        value: lots.seconds / few.seconds,
        unit: '×',
        atMost: 1.1,
      },
      {
        name: 'memory, 50 against 5',
        value: lots.megabytes / few.megabytes,
        unit: '×',
        atMost: 1.25,
      },
      { name: 'memory, 50 pages', value: lots.megabytes, unit: 'MB', atMost: 250 },
      { name: 'memory, 5 changed pages', value: failing.megabytes, unit: 'MB', atMost: 250 },
    ];
  } finally {
    await Promise.all([baseline, same, changed].map((side) => side.close()));
  }
}

// The visual and accessibility checks through the built command. Each page of the run is a case.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { packagePath } from '../../src/system/paths.ts';
import { runCli } from '../support/cli.ts';
import { folderWith } from '../support/folders.ts';
import { ARTICLE, after, heroImage, page, serveRoutes } from '../support/sites.ts';

const TOKEN = 'tide-0f9a77c1e2';
const icons = packagePath('node_modules/playwright-core/lib/vite/recorder/assets');
const FONT = readFileSync(
  join(
    icons,
    readdirSync(icons).find((name) => name.endsWith('.ttf')),
  ),
);

const RESTLESS_STYLE = `<style>
  @font-face { font-family: Late; src: url(/late.ttf); font-display: swap }
  @keyframes spin { to { rotate: 1turn } }
  #wheel { width: 40px; height: 40px; background: teal; animation: spin 0.7s linear infinite }
  #fading { color: #eee; transition: color 60s } #fading.in { color: #111 }
</style>`;

const restless = () =>
  page(
    `${ARTICLE}<p style="font: 32px Late">\uea60\uea61</p><div id="wheel"></div>
    <label>Port <input autofocus></label><p id="fading">Fading in</p>
    <p id="clock"></p><p id="served">Served at ${new Date().toISOString()}</p>
    <div style="height: 3000px"></div><img loading="lazy" src="/lazy.png" alt="A pier" width="400" height="300">
    <script>
      const tick = () => { clock.textContent = new Date().toLocaleTimeString(); };
      tick(); setInterval(tick, 1000);
      story.append(location.href);
      fading.offsetTop; fading.className = 'in';
    </script>`,
    RESTLESS_STYLE,
  );

const spinner = page(
  `<p>Loading…</p><script>fetch('/content').then((r) => r.text()).then((html) => { document.querySelector('main').innerHTML = html; })</script>`,
);

const WALL = page('<h1>Checking your browser</h1>').replace('Fixture', 'Just a moment...');

function site(isCandidate) {
  const pick = (baseline, candidate) => (isCandidate ? candidate : baseline);
  let flakyLoads = 0;
  const field = (name, isLabelled) =>
    isLabelled
      ? `<label>${name} <input name="${name}"></label>`
      : `<span>${name} <input name="${name}"></span>`;
  return {
    '/restless': restless,
    '/late.ttf': after(pick(100, 700), FONT),
    '/lazy.png': after(pick(0, 400), heroImage(1)),
    '/spinner': spinner,
    '/content': after(pick(200, 4000), `${ARTICLE}<img src="/lazy.png" width="40" height="30">`),
    '/edited': (request) =>
      page(`<h1>Shop</h1>
        <button id="buy" style="background: ${pick('#2060c0', '#3070d0')}; color: #fff; border: 0; padding: 12px">Buy</button>
        <p id="terms">Ships in ${pick('two', 'ten')} days.</p><p id="stamp">Order ${Math.random()}</p>
        <p id="advert">${pick('Boats', 'Nets')}</p>
        ${pick('', '<section>')}<a href="/cart" class="${pick('x1', 'y2')}" title="" data-token="${request.headers['x-key']}" style="display: block; height: 30px"></a>${pick('', '</section>')}
        <p>${field('email', isCandidate)}</p>
        <div id="host"><template shadowrootmode="open">${field('phone', !isCandidate)}</template></div>
        <iframe title="Payment" sandbox src="http://localhost:${request.socket.localPort}/frame"></iframe>
        <div style="height: 19400px"></div><p id="last" style="color: ${pick('#000', '#006')}">The end</p>
        <script>JSON = requestAnimationFrame = null</script>`),
    '/frame': page(field('card', !isCandidate)),
    '/wall': pick(page(ARTICLE), (_, response) => void response.writeHead(403).end(WALL)),
    '/launch': pick(undefined, page('<img src="/lazy.png">')),
    '/empty': (_, response) => {
      if (isCandidate && flakyLoads++ === 0) response.statusCode = 503;
      return page(`${ARTICLE}<div id="chart" style="height: 99px"></div>`);
    },
  };
}

const SCENARIOS = `
  import { abTest } from ${JSON.stringify(packagePath('dist/index.js'))};
  abTest('empty', { startingPath: '/empty', options: { visreg: { selectors: ['#chart'] } } });
`;

const sites = [];
const run = {};
const testOf = (name) => run.json.tests.find((test) => test.name === name);
const chipsOf = (name) => testOf(name).chips.map(({ tag }) => tag);
const inRun = (path) => join(run.json.meta.runDir, path);

beforeAll(async () => {
  sites.push(await serveRoutes(site(false)), await serveRoutes(site(true)));
  const cwd = folderWith({
    'cwv.config.json': {
      pages: ['/restless', '/spinner', '/edited', '/wall', '/launch'],
      headers: { 'x-key': TOKEN },
      visreg: { masks: ['#advert'] },
    },
    'ab-tests/shop.abtest.ts': SCENARIOS,
  });
  const flags = ['--viewports', 'phone', '--categories', 'visreg,accessibility', '--json'];
  Object.assign(run, await runCli(['compare', ...sites.map(({ url }) => url), ...flags], { cwd }));
});
afterAll(() => Promise.all(sites.map((each) => each.close())));

describe('screenshots', () => {
  it('find no change in a late font, a caret, an animation, a lazy image, a port or a clock', () => {
    expect(chipsOf('/restless')).toEqual(['no difference']);
    const [{ masked }] = testOf('/restless').visreg.shots;
    const names = new Set(masked.map(({ element }) => element));
    names.delete('p#clock'); // It may or may not have ticked.
    expect([...names]).toEqual(['p#served']);
  });

  it('find a slight colour, one word, and the last band of 20,000 px, and nothing else', () => {
    const [shot] = testOf('/edited').visreg.shots;
    expect(chipsOf('/edited')).toContain('visual change');
    expect(shot.size.candidate.height).toBeGreaterThan(19_800);
    expect(shot.regions.map(({ element }) => element).sort()).toEqual([
      'button#buy',
      'p#last',
      'p#terms',
    ]);
    expect(shot.masked.map(({ element, reason }) => `${element} ${reason}`).sort()).toEqual([
      '#advert configured',
      'p#stamp noise',
    ]);
  });

  it('are stored whole, with the change in red', async () => {
    const [{ images, regions, size }] = testOf('/edited').visreg.shots;
    const { x, y } = regions.find(({ element }) => element === 'button#buy').box;
    const colours = [];
    for (const path of [images.baseline, images.candidate, images.difference]) {
      expect(await sharp(inRun(path)).metadata()).toMatchObject(size.candidate);
      const pixel = sharp(inRun(path)).extract({ left: x + 4, top: y + 4, width: 1, height: 1 });
      colours.push((await pixel.removeAlpha().raw().toBuffer()).toString('hex'));
    }
    expect(colours).toEqual(['2060c0', '3070d0', 'e01030']);
  });

  it('do not pass a selector that captures an empty area', () => {
    expect(chipsOf('empty')).toContain('broken');
    expect(testOf('empty').outcomes[0].error.code).toBe('EMPTY_CAPTURE');
  });
});

describe('scans', () => {
  it('check settled colours, not those of a transition', () => {
    expect(testOf('/restless').accessibility.findings).toEqual([]);
  });

  it('tell new, fixed and old apart, in frames and shadow roots too', () => {
    const { findings } = testOf('/edited').accessibility;
    expect(chipsOf('/edited')).toContain('accessibility regression');
    expect(
      findings.map(({ status, rule, html }) => [status, rule, html.match(/name="(\w+)/)?.[1]]),
    ).toEqual([
      ['new', 'label', 'phone'],
      ['new', 'label', 'card'],
      ['fixed', 'label', 'email'],
      ['old', 'link-name', undefined],
    ]);
    expect(findings.every(({ box, screenshot }) => box && existsSync(inRun(screenshot)))).toBe(
      true,
    );
  });

  it('are never clean behind bot protection', () => {
    expect(chipsOf('/wall')).toEqual(['accessibility blocked', 'inconclusive']);
  });

  it('store no secret that the markup holds', () => {
    const record = readFileSync(inRun('checks/edited-phone/record.json'), 'utf8');
    expect(record).toContain('data-token=\\"[masked]');
    expect(record + run.stdout).not.toContain(TOKEN);
  });
});

describe('both', () => {
  it('wait for the content behind a spinner, 200 ms on one side and 4 s on the other', () => {
    expect(chipsOf('/spinner')).toEqual(['accessibility finding', 'no difference']);
    expect(testOf('/spinner').accessibility.findings).toMatchObject([
      { status: 'old', rule: 'image-alt' },
    ]);
  });

  it('call a page that only the candidate has new, whatever its faults', () => {
    expect(chipsOf('/launch')).toEqual(['new']);
  });

  it('call a load that recovers flaky', () => {
    expect(chipsOf('empty')).toContain('flaky');
  });

  it('fail the run, and say for what', () => {
    expect(run.code).toBe(1);
    expect(run.stderr.trim().split('\n').at(-1)).toBe(
      'FAILED: 1 broken test, 1 visual change, 1 accessibility regression, 1 blocked accessibility scan',
    );
  });
});

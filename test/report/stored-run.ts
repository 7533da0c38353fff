// Runs as `compare` stores them, made up without a browser.
import { linkSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { storeFilms } from '../../src/compare/filmstrips.ts';
import { judgeStoredRun } from '../../src/compare/runs/stored-run.ts';
import { configSchema } from '../../src/config/schema.ts';
import { PRESET_SCREENS, withThrottling } from '../../src/config/viewports.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { packagePath } from '../../src/system/paths.ts';
import { planTiming } from '../../src/verdict/timing-plan.ts';
import { folderWith, writeFiles } from '../support/folders.ts';

const SIDES = ['baseline', 'candidate'];
const PHOTO = readFileSync(packagePath('examples/shop/before/hero.jpg'));
const BOX = { x: 40, y: 1400, width: 200, height: 48 };
const PAGE_HEIGHT = 3000;

/** A photograph with grain, which compresses about as badly as a page full of text. */
function picture(width, height) {
  const noise = { type: 'gaussian', mean: 128, sigma: 12 };
  const grain = { create: { width: 256, height: 256, channels: 3, background: 'grey', noise } };
  return sharp(PHOTO)
    .resize(width, height)
    .composite([{ input: grain, blend: 'overlay', tile: true }]);
}

const made = new Map();
function once(key, make) {
  if (!made.has(key)) made.set(key, make());
  return made.get(key);
}

const screenshotFile = ({ width }) =>
  once(`page ${width}`, async () => {
    const file = join(folderWith(), 'page.png');
    await picture(width, PAGE_HEIGHT).png({ compressionLevel: 1 }).toFile(file);
    return file;
  });

const frameOf = ({ width, height }) =>
  once(`frame ${width}`, () => {
    const scaled = [width, height].map((px) => Math.round((px * 560) / Math.max(width, height)));
    return picture(...scaled)
      .webp({ quality: 55 })
      .toBuffer();
  });

function loadOf(side, { lcpChangeMs = 0, text = 'hero', requests = 5 }, random) {
  const extraMs = side === 'candidate' ? lcpChangeMs : 0;
  const lcp = Math.round(1500 + extraMs + 10 * random());
  const request = (url, type, bytes, start, end) => {
    return { url, type, bytes, start, end, firstByte: start + 150, method: 'GET', status: 200 };
  };
  const hash = side === 'candidate' ? 'B4x9k9Qz' : 'C7d2m1Xa';
  const hero = request(`/${text}-${hash}.jpg`, 'Image', 200_000 + 200 * extraMs, 320, lcp - 20);
  const others = Array.from({ length: requests - 2 }, (_, n) =>
    request(`/assets/chunk${n}-${hash}.js`, 'Script', 9000 + n, 320 + 9 * n, 600 + 12 * n),
  );
  return {
    metrics: { lcp, fcp: 700 + 10 * random(), ttfb: 300, tbt: 0, cls: 0, totalBytes: hero.bytes },
    detail: {
      watchedMs: lcp + 120,
      lcp: { element: `img.${text}`, text, url: hero.url, size: 90_000 },
      consoleErrors: side === 'candidate' && text !== 'hero' ? [text] : [],
      requests: [request('/', 'Document', 3000, 0, 310), hero, ...others],
      scripts: [],
      shifts: [],
    },
  };
}

function checksOf(folder, { width }, { text = 'button', looksDifferent }) {
  const images = { baseline: `${folder}/baseline.png`, candidate: `${folder}/candidate.png` };
  const size = { width, height: PAGE_HEIGHT };
  const traits = { kind: 'button', anchor: 'buy', content: '', near: '', classes: '', place: '' };
  const words = { help: text, helpUrl: text, detail: text, element: text, html: text };
  const violation = { rule: 'button-name', impact: 'critical', ...words, box: BOX, traits };
  const regions = looksDifferent ? [{ box: BOX, element: text, pixels: 9600 }] : [];
  const shot = {
    selector: 'document',
    changedShare: looksDifferent ? 0.01 : 0,
    maskedShare: 0,
    size: { baseline: size, candidate: size },
    images: { ...images, difference: images.candidate },
    regions,
    regionCount: regions.length,
    masked: [],
    variesOnCandidate: false,
    isCutOff: false,
    ...(looksDifferent && { fingerprint: 'f', pixels: { baseline: 'a', candidate: 'b' } }),
  };
  const scans = { baseline: [[]], candidate: [looksDifferent ? [violation] : []] };
  return {
    version: 1,
    acceptances: [],
    isBaselineKnown: true,
    logs: [],
    visreg: { shots: [shot], tolerance: 0, newSelectors: [] },
    accessibility: { scans, screenshots: images, failOnViolation: true },
  };
}

/**
 * Each of `specs` is a test: `{ name, screen, lcpChangeMs, looksDifferent, heldOut, text, requests }`.
 * `text` goes wherever a page's own words would. Gives the run's folder, and the one around it.
 */
export async function storedRun(specs, { rounds = 12, frames = 3, baseline = 'main' } = {}) {
  const out = folderWith();
  const dir = join(out, '2027-01-04T12-00-00-abcdef');
  mkdirSync(dir);
  const random = seededRandom(1);
  const tests = specs.map(({ name, screen = 'phone', heldOut }, index) => ({
    id: `t${index}`,
    name: name ?? `/page-${index}`,
    path: `/page-${index}`,
    hasSteps: false,
    heldOut,
    viewport: withThrottling(PRESET_SCREENS[screen]),
    categories: ['perf', 'visreg', 'accessibility'],
  }));
  for (const [index, { id, viewport }] of tests.entries()) {
    const spec = specs[index];
    const lines = Array.from({ length: 2 * (rounds + 1) }, (_, n) => {
      const turn = { version: 1, test: id, side: SIDES[n % 2], round: n >> 1, attempt: 1 };
      return `${JSON.stringify({ ...turn, ...loadOf(turn.side, spec, random) })}\n`;
    });
    writeFileSync(join(dir, 'samples.jsonl'), lines.join(''), { flag: 'a' });

    const webp = await frameOf(viewport);
    writeFiles(join(dir, 'checks', id), {
      'record.json': checksOf(`checks/${id}`, viewport, spec),
    });
    for (const side of spec.looksDifferent ? SIDES : []) {
      linkSync(await screenshotFile(viewport), join(dir, 'checks', id, `${side}.png`));
    }
    const films = SIDES.map((side) => {
      const lcp = loadOf(side, spec, random).metrics.lcp;
      const at = (n) => Math.round(700 + ((lcp - 700) * n) / (frames - 1));
      return {
        side,
        fcp: 700,
        lcp,
        frames: Array.from({ length: frames }, (_, n) => ({ at: at(n), webp })),
      };
    });
    if (spec.lcpChangeMs) await storeFilms(dir, id, films);
  }
  const meta = {
    baseline,
    candidate: '.',
    revisions: { baseline: {}, candidate: {} },
    startedAt: '2027-01-04T12:00:00.000Z',
    harnessVersion: '0.1.0',
    browserVersion: '156.0',
  };
  const timing = planTiming(configSchema.parse({}), tests, { rounds });
  writeFiles(dir, {
    'settings.json': {
      version: 1,
      meta,
      strict: false,
      signedIn: false,

      tests,
      timing,
    },
    'ending.json': { interrupted: false },
  });
  const report = await judgeStoredRun(dir);
  for (const folder of [dir, out]) writeFiles(folder, { 'report.json': report });
  return { out, dir, report };
}

import { describe, expect, it } from 'vitest';
import { differenceOf } from '../../src/browser/visreg/difference.ts';
import { fingerprintOf } from '../../src/browser/visreg/fingerprint.ts';
import { encode } from '../../src/browser/visreg/png.ts';

const box = (x, y, width = 10, height = 10) => ({ x, y, width, height });
const CLOCK = { element: 'p#clock', box: box(0, 0, 60, 12), isContent: true };
const BODY = { element: 'body', box: box(0, 0, 100, 100), isContent: false };

/** A white page with grey marks on it. */
async function capture(marks = [], height = 100) {
  const data = Buffer.alloc(100 * height * 3, 255);
  for (const { x, y, width, height, shade = 0 } of marks) {
    for (let row = y; row < y + height; row++)
      data.fill(shade, (row * 100 + x) * 3, (row * 100 + x + width) * 3);
  }
  const bands = [await encode({ width: 100, height, data })];
  return {
    width: 100,
    height,
    bands,
    area: box(0, 0, 100, height),
    drawn: [BODY, CLOCK],
    masks: [],
  };
}

const differ = async (baselines, candidates) =>
  differenceOf(await Promise.all(baselines), await Promise.all(candidates), 2);
const boxesOf = ({ regions }) => regions.map((region) => region.box);

describe('a difference', () => {
  it('has a region for each separate change, largest first, and their share', async () => {
    const found = await differ([capture()], [capture([box(80, 80), box(5, 30, 30), box(38, 30)])]);
    expect(boxesOf(found)).toEqual([box(5, 30, 43), box(80, 80)]);
    expect(found.changedShare).toBe(0.05);
  });

  it('holds one dark pixel and three shades of a block, but not faint specks', async () => {
    const count = async (mark) => (await differ([capture()], [capture([mark])])).regions.length;
    expect(await count(box(50, 50, 1, 1))).toBe(1);
    expect(await count({ ...box(50, 50), shade: 252 })).toBe(1);
    expect(await count({ ...box(50, 50), shade: 253 })).toBe(0);
    expect(await count({ ...box(50, 50, 2, 2), shade: 245 })).toBe(0);
  });

  it('counts a page that grew, even by blank space', async () => {
    expect(boxesOf(await differ([capture()], [capture([], 120)]))).toEqual([box(0, 100, 100, 20)]);
  });

  it('masks the whole of an element that varies on the baseline, and no more', async () => {
    const found = await differ(
      [capture([box(0, 1)]), capture([box(12, 1)])],
      [capture([box(45, 1), box(45, 40)])],
    );
    expect(found.masks).toMatchObject([{ element: 'p#clock', reason: 'noise' }]);
    expect(boxesOf(found)).toEqual([box(45, 40)]);
  });

  it('masks all below an element whose height varies, and nothing above it', async () => {
    const pushed = async (by, marks = []) => {
      const rows = [40, 55, 70].map((y) => box(0, y + by, 10, 3));
      const drawn = [
        CLOCK,
        { element: 'q', box: box(0, 30) },
        ...rows.map((row) => ({ element: 'p', box: row })),
      ];
      return { ...(await capture([...rows, ...marks], 100 + by)), drawn };
    };
    const found = await differ([pushed(0), pushed(4)], [pushed(24, [box(80, 5)])]);
    expect(boxesOf(found)).toEqual([box(80, 5)]);
  });

  it('holds what varies on the candidate alone', async () => {
    const found = await differ([capture(), capture()], [capture(), capture([box(0, 1)])]);
    expect(found).toMatchObject({
      variesOnCandidate: true,
      regions: [{ box: box(0, 1) }],
      masks: [],
    });
  });
});

describe('a fingerprint', () => {
  const look = (identity, style = '', where = box(0, 50)) => ({
    element: identity.split(' ')[0],
    identity,
    style,
    box: where,
  });
  async function print(baseline, candidate, mark = box(0, 50)) {
    const difference = await differ([capture([box(0, 1)]), capture()], [capture([mark])]);
    return fingerprintOf(difference, {
      baseline: { looks: baseline, fonts: [] },
      candidate: { looks: candidate, fonts: [] },
    });
  }
  const [blue, red] = [
    look('h1 Shop', 'color:blue\nwidth:300px'),
    look('h1 Shop', 'color:red\nwidth:300px'),
  ];

  it('ignores pixels, what both sides share, and noise that has moved', async () => {
    const wider = (each) => ({ ...each, style: each.style.replace('300', '312') });
    const baseline = [look('time 12:00', '', CLOCK.box), wider(blue), look('p More')];
    const candidate = [look('time 12:07', '', box(0, 80)), wider(red), look('p More')];
    expect(await print(baseline, candidate, box(3, 52))).toBe(await print([blue], [red]));
  });

  it('differs for the way back, a further change, another order and a canvas', async () => {
    const prints = [
      await print([blue], [red]),
      await print([red], [blue]),
      await print([blue, look('p 10')], [red, look('p 12')]),
      await print([blue, look('p 10')], [look('p 10'), red]),
      await print([blue], [blue], box(0, 50)),
      await print([blue], [blue], box(0, 60)),
    ];
    expect(new Set(prints).size).toBe(prints.length);
  });
});

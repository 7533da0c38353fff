import { describe, expect, it } from 'vitest';
import { rumWindows } from '../../src/field/rum-windows.ts';

const WEEK = { firstDate: '2026-03-14', lastDate: '2026-03-20' };
const read = (output) =>
  rumWindows(Buffer.from(typeof output === 'string' ? output : JSON.stringify(output)), WEEK);
const ROW = { page: '/shop', device: 'phone', lcp: 2400, cls: 0.05 };

describe('p75s', () => {
  it.each([
    'page,device,lcp,cls\n/shop,phone,2400,0.05',
    'page,device,lcp,cls\n/shop,phone,2400,0.05\nTotal,,2400,0.05',
    'Vitals\n\nURL;Device type;LCP p75;p75_cls;INP\nhttps://a.test/shop;Mobile;2 400;0,05;n/a',
    'path,formFactor,LCP (s),Cumulative Layout Shift\nshop,PHONE,2.4,.05',
    'page,device,lcp,cls,inp\n/shop,phone,"2,400",5e-2,0',
    'page,device,metric,p75\n/shop,phone,LCP,2.4 s\n/shop,phone,CLS,0.05\n/shop,phone,FID,9',
    'page,device,from,to,lcp,cls\n/shop,phone,14.03.2026,"March 20, 2026",2400 ms,0.05',
    'page,device,from,to,lcp,cls\n/shop,phone,3/14/2026,20260320,2400,0.05',
    `${JSON.stringify(ROW)}\r\n\r\n${JSON.stringify(ROW)}\r\n`,
    JSON.stringify([ROW], null, 2),
    ROW,
    { meta: [{ name: 'lcp' }], data: [{ ...ROW, lcp: { p75: '2400' }, inp: null }] },
  ])('reads %j', (output) => {
    expect(read(output).windows).toEqual([
      { page: '/shop', device: 'phone', ...WEEK, p75: { lcp: 2400, cls: 0.05 } },
    ]);
  });

  it('keeps tokens out of addresses', () => {
    const { windows } = read('page,lcp\n/a?tab=2&token=SECRET,900\nhttps://a.test/b#SECRET,900');
    expect(windows.map(({ page }) => page)).toEqual(['/a?tab=2&token=[masked]', '/b']);
  });

  it('takes a dated row as one day, and leaves out a day that is not over', () => {
    const { windows, notes } = read('date,lcp,views\n2026-01-05,900,"1,200"\n2026-03-21,800,3');
    expect(windows).toMatchObject([
      { page: null, firstDate: '2026-01-05', lastDate: '2026-01-05', samples: { lcp: 1200 } },
    ]);
    expect(notes).toEqual([expect.stringContaining('not over')]);
  });

  it.each([
    ['', /empty/],
    ['{"error": "denied"}', /no metric/],
    ['[{"lcp": 1', /not valid JSON/],
    ['<html>Sign in</html>', /no header/],
    ['lcp\nslow', /line 2: cannot read "slow"/],
    ['lcp\n-5', /line 2: cannot read "-5"/],
    ['lcp\n2.4', /not believable/],
    ['inp\n"85,125"', /cannot read "85,125"/],
    ['date,lcp\n03/04/2026,900', /cannot read "03\/04\/2026"/],
    ['date,lcp\n2026-02-30,900', /cannot read/],
    ['country,lcp\nDE,900\nFR,1000', /line 3: a second p75/],
  ])('refuses %j', (output, message) => expect(() => read(output)).toThrow(message));
});

it('refuses more rows than it can hold', () => {
  expect(() => read(`name,value\n${'LCP,900\n'.repeat(500_001)}`)).toThrow(/over 500000 rows/);
});

it('works out p75s from page views, each counted once and without its query', () => {
  const view = (id, value, timestamp = '2026-03-15T10:00:00Z') => ({
    ...{ name: 'INP', id, value, timestamp },
    url: `https://a.test/shop?token=${id}`,
  });
  const views = [900, 100, 200, 300, 400].map((value, id) => view(id, value));
  const { windows } = read([...views, view(0, 500), view(9, 9000, Date.UTC(2026, 0, 1))]);
  expect(windows).toEqual(
    [null, '/shop'].map((page) => ({
      ...{ page, device: 'all', ...WEEK },
      p75: { inp: 400 },
      samples: { inp: 5 },
    })),
  );
});

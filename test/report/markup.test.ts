import { expect, test } from 'vitest';
import { fileLink, html } from '../../src/report/html/markup.ts';

test('text stays text, in elements and in attributes', () => {
  const text = `"'></p><script>&`;
  expect(html`<p title="${text}">${text}</p>`.source).toBe(
    '<p title="&quot;&#39;&gt;&lt;/p&gt;&lt;script&gt;&amp;">&quot;&#39;&gt;&lt;/p&gt;&lt;script&gt;&amp;</p>',
  );
});

test('markup nests, lists are joined, and only empty values vanish', () => {
  const items = [html`<b>${'<'}</b>`, false, null, undefined, 0, ['>']];
  expect(html`${items}`.source).toBe('<b>&lt;</b>0&gt;');
});

test('a file name cannot become another scheme or host', () => {
  expect(fileLink('javascript:alert(1)')).toBe('./javascript%3Aalert(1)');
  expect(fileLink('v1/a #1.txt')).toBe('./v1/a%20%231.txt');
});

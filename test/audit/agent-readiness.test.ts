import { describe, expect, onTestFinished, test } from 'vitest';
import { pageFacts } from '../../src/audit/page-facts.ts';
import { readSiteFacts } from '../../src/audit/site-facts.ts';
import { judgeAgentReadiness } from '../../src/verdict/single-site/agent-readiness.ts';
import { ARTICLE, page, serveRoutes } from '../support/sites.ts';

const facts = (html, hasScripts) =>
  pageFacts(html, 'http://site.test/', (text) => text, hasScripts);
const SITE = { robots: { state: 'missing', blocked: [] }, sitemap: null, llmsTxt: 'missing' };

function checksOf(served, rendered = served, site = SITE) {
  const evidence = { served: facts(served), rendered: facts(rendered, true), unnamedControls: 0 };
  return Object.fromEntries(
    judgeAgentReadiness({ ...evidence, ...site }).map(({ id, ...check }) => [id, check]),
  );
}

const jsonLd = (text) => `<script type="application/ld+json">${text}</script>`;
const DESCRIPTION = '<META Name="Description" content="Tides &amp; times">';
const LINKS = '<a href="/moon">Moon</a><a href="#top">Top</a><a href="mailto:a@site.test">Mail</a>';

describe('a page', () => {
  test('that is rendered on the server passes', () => {
    const data = jsonLd('{"@graph": [{"@type": "Article"}, {"@type": ["schema:Place"]}]}');
    expect(checksOf(page(ARTICLE + LINKS, DESCRIPTION + data))).toMatchObject({
      content: { status: 'pass' },
      links: { status: 'pass', counts: { withoutJavaScript: 1, total: 1 } },
      title: { status: 'pass', text: 'The title is "Fixture".' },
      description: { status: 'pass', text: 'The description is "Tides & times".' },
      'structured-data': { status: 'pass', text: 'Structured data describes Article, Place.' },
    });
  });

  test('whose text is only inside its scripts does not', () => {
    const shell = page(
      `<script>draw(${JSON.stringify(ARTICLE)})</script><noscript>Sorry</noscript>`,
    );
    const drawn = page(ARTICLE + LINKS, DESCRIPTION + jsonLd('{"@type": "Article"}'));
    expect(checksOf(shell, drawn)).toMatchObject({
      content: { status: 'warn', counts: { withoutJavaScript: 0 } },
      links: { status: 'warn' },
      description: { status: 'warn', text: 'Only JavaScript sets the description.' },
      'structured-data': { status: 'warn' },
    });
  });

  test("does not get its title from an icon's, and has its broken JSON-LD named", () => {
    expect(checksOf(`<svg><title>Menu</title></svg>${jsonLd('{"a": 1,}')}`)).toMatchObject({
      title: { status: 'warn', text: 'The page has no title.' },
      'structured-data': { status: 'warn', text: expect.stringContaining('not valid JSON') },
    });
  });

  test('without spaces between its words is measured all the same', () => {
    const { content } = checksOf(page('<h1>潮汐表</h1>'), page('<h1>潮汐表</h1>満潮は一日二回'));
    expect(content.counts).toEqual({ withoutJavaScript: 4, total: 10 });
  });
});

describe('a site', () => {
  async function siteChecks(routes, path = '/moon') {
    const site = await serveRoutes(routes);
    onTestFinished(site.close);
    const of = await readSiteFacts({ site, access: site, signal: new AbortController().signal });
    return checksOf('', '', of(path));
  }

  test('with all three files', async () => {
    const routes = {
      '/robots.txt':
        'User-agent: gptbot\nDisallow: /\n\nUser-agent: *\nDisallow: /admin\nSitemap: https://live.test/map.xml',
      '/map.xml': '<urlset><url><loc>https://live.test/moon/</loc></url></urlset>',
      '/llms.txt': '\ufeff# Tides\r\n\r\n> Times of high water.\r\n',
    };
    expect(await siteChecks(routes)).toMatchObject({
      robots: { status: 'info', text: expect.stringMatching(/training crawlers only: GPTBot\.$/) },
      sitemap: { status: 'pass' },
      'llms-txt': { status: 'pass' },
    });
    expect(await siteChecks(routes, '/admin')).toMatchObject({
      robots: { status: 'warn', counts: { blocked: 12 } },
      sitemap: { status: 'info' },
    });
  });

  test('that answers every path with its HTML has none of them', async () => {
    const html = page(ARTICLE);
    const routes = { '/robots.txt': html, '/sitemap.xml': html, '/llms.txt': html };
    expect(await siteChecks(routes)).toMatchObject({
      robots: { status: 'pass', text: expect.stringContaining('no robots.txt') },
      sitemap: { status: 'warn' },
      'llms-txt': { status: 'info' },
    });
  });
});

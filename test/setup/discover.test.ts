import { parse } from '@babel/parser';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assessFiles } from '../../src/scenarios/assess/assess-files.ts';
import { declarationOf, draftsFor, fileWith } from '../../src/setup/discover/drafts.ts';
import { Frontier, kindsOf } from '../../src/setup/discover/frontier.ts';
import { pathOn, soundsLikeAction } from '../../src/setup/discover/links.ts';
import { templatesOf } from '../../src/setup/discover/templates.ts';
import { folderWith } from '../support/folders.ts';

const many = (count, pathOf) => Array.from({ length: count }, (_, index) => pathOf(index));
const word = (index) => [...index.toString(10)].map((digit) => 'abcdefghij'[digit]).join('');

test('addresses and labels that act are told from those that do not', () => {
  const acting = [
    '/logout',
    '/users/sign_out',
    '/a?action=logOut',
    '/p/3/delete',
    '/?add-to-cart=4',
    '/%64elete',
    'Déconnexion',
    'Löschen',
  ];
  expect(acting.filter((text) => !soundsLikeAction(text))).toEqual([]);
  expect(
    ['/login', '/blog/outdoors', '/cart', '/cancellation-policy'].filter(soundsLikeAction),
  ).toEqual([]);
});

test.each([
  ['/app/a?utm_source=x&page=2#top', '/a?page=2'],
  ['https://www.shop.invalid/app/a?key=1', '/a'],
  ['/app/#/inbox', '/#/inbox'],
  ['/apple', null],
  ['/app/terms.pdf', null],
  ['https://shop.invalid:8443/app/a', null],
  ['mailto:a@shop.invalid', null],
])('%s is the page %s', (address, path) => {
  expect(pathOn('https://shop.invalid/app/?key=1', address)).toBe(path);
});

test('addresses fall into kinds, with names and numbers in any place', () => {
  const paths = [
    ...many(30, (n) => `/users/${word(n)}/posts`),
    ...many(30, (n) => `/users/${word(n)}/likes`),
    ...many(30, (n) => `/blog/${2000 + (n % 3)}/${word(n)}/`),
    '/about',
    '/search?q=a',
  ];
  expect([...kindsOf(paths).keys()].sort()).toEqual([
    '/*',
    '/*?q',
    '/blog/*/*',
    '/users/*/likes',
    '/users/*/posts',
  ]);
});

test('a few pages of each kind are opened, and the rest count for their template', () => {
  const frontier = new Frontier();
  for (const path of [...many(5000, (n) => `/blog/${word(n)}`), ...many(50, (n) => `/shop/${n}`)])
    frontier.add(path);
  const opened = [];
  for (let [path] = frontier.next(); path; [path] = frontier.next()) {
    const section = path.split('/')[1];
    frontier.opened(path, !opened.some(({ structure }) => structure[0] === section));
    opened.push({ path, structure: [section], controls: [] });
  }
  expect(opened).toHaveLength(8);
  const templates = templatesOf(opened, frontier.paths);
  expect(templates.map(({ pattern, paths }) => [pattern, paths.length])).toEqual([
    ['/blog/*', 5000],
    ['/shop/*', 50],
  ]);
});

test('every kind of draft passes assess', () => {
  const kinds = ['tab', 'expander', 'details', 'search', 'link'];
  const drafts = kinds.map(
    (kind) => draftsFor([{ kind, label: 'More', href: 'http://a.invalid/b' }])[0],
  );
  const text = fileWith(...drafts.map((draft, index) => declarationOf(kinds[index], '/', draft)));
  const { scenarios, findings } = assessFiles(folderWith({ 'a.ts': text }), ['a.ts']);
  expect([scenarios.length, findings]).toEqual([5, []]);
});

test("a page's words stay text in the code", () => {
  const text = fc.string({ unit: fc.constantFrom(...'\'"\\`{$}\n\u2028a);/*') });
  const staysText = (name) => {
    const [statement] = parse(declarationOf(name, '/', { steps: [] })).program.body;
    expect(statement.expression.arguments[0].value).toBe(name);
  };
  fc.assert(fc.property(text, staysText), { seed: 1, numRuns: 500 });
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scanCases } from '../../src/lab/filed/cases.ts';
import { folderWith } from '../support/folders.ts';

async function read(content, name = 'cases.csv') {
  const found = [];
  await scanCases(join(folderWith({ [name]: content }), name), (each) => found.push(each));
  return found;
}

const FIELDS = [
  { question: 'one, two', expected_answer: 'a' },
  { question: 'three', expected_answer: 'b' },
];

test.each([
  ['clean', 'question,expected_answer\n"one, two",a\nthree,b\n'],
  ['from Windows', '\ufeffQuestion;Expected Answer\r\none, two;a\r\n\r\nthree;b'],
  ['from a chat', '```csv\nquestion, expected_answer\n"one, two", a\nthree, b\n```\n'],
  ['with a title', 'My cases\n\nquestion\texpectedAnswer\none, two\ta\nthree\tb\n'],
])('a CSV file, %s', async (_, content) => {
  expect((await read(content)).map(({ fields }) => fields)).toEqual(FIELDS);
});

test('JSON Lines keep their names and types', async () => {
  const found = await read('\ufeff{"maxLen": 3}\r\n\r\n{"tags": ["a"]}', 'cases.jsonl');
  expect(found.map(({ fields }) => fields)).toEqual([{ maxLen: 3 }, { tags: ['a'] }]);
});

test("columns may have any names, and one column's cells may hold other separators", async () => {
  expect((await read('city,size\nOslo,3\n'))[0].fields).toEqual({ city: 'Oslo', size: '3' });
  expect((await read('prompt\na; b\nc\n')).map(({ fields }) => fields.prompt)).toEqual([
    'a; b',
    'c',
  ]);
});

test('rows with one id, or with the same content, are one case', async () => {
  const unitsOf = async (content) => (await read(content)).map(({ unit }) => unit);
  expect(await unitsOf('id,text\n7,a\n8,a\n7,b\n')).toEqual([0, 1, 0]);
  expect(await unitsOf('text\na\nb\na\n')).toEqual([0, 1, 0]);
});

test.each([
  ['cases.csv', 'id,text\n', /holds no cases/],
  ['cases.csv', 'id,text\n1,a\n2,b,c\n', /line 3/],
  ['cases.csv', 'city\nOslo\nParis; Texas\nRome\n', /which row/],
  ['cases.jsonl', '{"a": 1}\n{"a": \n', /line 2/],
])('%s with %j is refused', async (name, content, message) => {
  await expect(read(content, name)).rejects.toThrow(message);
});

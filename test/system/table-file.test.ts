import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseTable, streamTable } from '../../src/system/table-file.ts';
import { folderWith } from '../support/folders.ts';

const shape = {
  source: 'cases.csv',
  isHeader: (columns) => columns.includes('caseid') && columns.includes('text'),
  needs: 'the columns "case id" and "text"',
};
const CLEAN = 'case_id,text\n1,"a, b; c"\n2,é\n';

async function streamed(content) {
  const rows = [];
  for await (const row of streamTable(join(folderWith({ t: content }), 't'), shape)) rows.push(row);
  return rows;
}

describe.each([
  ['in memory', async (content) => parseTable(content, shape)],
  ['streamed', streamed],
])('a table %s', (_name, read) => {
  it.each([
    ['clean', CLEAN],
    ['a byte-order mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
    ['semicolons and a sep= line', 'sep=;\ncase_id;text\n1;"a, b; c"\n2;é'],
    ['tabs and another spelling', ' Case ID \tTEXT\n1\ta, b; c\n2\té\n'],
    ['a title and empty rows', 'Cases, 2026\n\n,\ncaseId,text,\n1,"a, b; c",\n,,\n\n2,é,\n'],
  ])('reads the same with %s', async (_form, content) => {
    expect((await read(content)).map((row) => row.cells)).toEqual([
      { caseid: '1', text: 'a, b; c' },
      { caseid: '2', text: 'é' },
    ]);
  });

  it.each([
    ['a,b\n1,2\n', /no header/],
    ['', /no header/],
    ['case id,text,Text\n', /two columns named "text"/],
    ['Title\n\ncase id,text\n1,a,b\n', /line 4: 3 cells/],
    ['case id,text\n1,"open\n2,b\n', /Quote Not Closed/],
  ])('refuses %j', (content, message) => expect(read(content)).rejects.toThrow(message));

  it('reads past the part in which it looks for the header', async () => {
    const rows = await read(`case id,text\n${`1,"${'x\n'.repeat(50_000)}"\n`.repeat(4)}`);
    expect(rows.map((row) => row.cells.text.length)).toEqual(Array(4).fill(100_000));
  });
});

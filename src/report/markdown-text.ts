// Text from a page or a user, as Markdown that shows it and does nothing else.
import { inert, inertLine } from './terminal-text.ts';

const LONGEST_LINE = 500;
const LONGEST_LOG = 4000;

/**
 * GitHub and GitLab find mentions, references, addresses, emoji and formulas after they have undone
 * every escape. Only inside code do they leave them alone.
 */
const LIVE_WORD = /[@#$]|:\/\/|www\.|gh-\d|:[\w+-]+:|[!~&%]\w/i;
/** A name that our sentences set in backticks, or a word. A pipe would end a table cell even in code. */
const PIECE = /`[^`|]*[^`| ][^`|]*`|[^`| ]+|./gs;

/** Safe in a paragraph, a heading, a list item and a table cell. */
export function plain(text: string): string {
  const line = inertLine(text).replace(/\s+/g, ' ').trim();
  const short = line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
  let markdown = '';
  let endsInCode = false;
  for (const [piece] of short.matchAll(PIECE)) {
    const isName = piece.length > 1 && piece.startsWith('`');
    const isCode = isName || LIVE_WORD.test(piece);
    if (isCode) {
      // Two spans that touch would be read as one with backticks in it.
      markdown = endsInCode ? markdown.slice(0, -1) : `${markdown}\``;
      markdown += `${isName ? piece.slice(1, -1) : piece}\``;
    } else {
      markdown += piece.replace(/[\\`*_~[\]<>|&]/g, '\\$&');
    }
    endsInCode = isCode;
  }
  return markdown.replace(/^[-+=]/, '\\$&').replace(/^(\d+)([.)])/, '$1\\$2');
}

/** Many lines, such as the end of a build's log. Of a long text, the start and the end are kept. */
export function fenced(text: string): string {
  const half = LONGEST_LOG / 2;
  const short =
    text.length > LONGEST_LOG ? `${text.slice(0, half)}\n…\n${text.slice(-half)}` : text;
  const body = inert(short);
  const longestRun = Math.max(2, ...(body.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}text\n${body}\n${fence}`;
}

// Text becomes markup in one way only: through `html`, which escapes all that is put into it.

export class Markup {
  /** Trusts `source` as it is. Use `html` for anything that holds text from outside. */
  constructor(readonly source: string) {}
}

/** Nothing is written for `false`, `null` and `undefined`, so `${shown && html`...`}` works. */
export type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** Values are safe as text and inside quoted attributes. For an `href`, see `fileLink`. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(strings.reduce((source, text, i) => source + sourceOf(values[i - 1]) + text));
}

/** An address for a path relative to the page, which no file name can turn into another scheme. */
export function fileLink(path: string): string {
  return `./${path.split(/[\\/]/).map(encodeURIComponent).join('/')}`;
}

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join('');
  if (content === false || content === null || content === undefined) return '';
  return String(content).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? '');
}

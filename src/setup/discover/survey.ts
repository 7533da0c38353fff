// What a crawl learns from one page.
export interface Control {
  kind: 'tab' | 'expander' | 'details' | 'search' | 'link';
  /** Its name; for a search box, a word to type. */
  label: string;
  /** Where a link leads. */
  href?: string;
}

export interface Survey {
  url: string;
  isHtml: boolean;
  links: { href: string; label: string; isInMenu: boolean; acts: boolean }[];
  /** How the content is built, as `parent>child` pairs. The words in it play no part. */
  structure: string[];
  /** Those of the content come before those that every page has. */
  controls: Control[];
}

// The shell of every report: one file that works offline and can run no script but ours.
import { createHash } from 'node:crypto';
import { packageVersion, readBundle } from '../../system/paths.ts';
import { type Content, html, Markup } from './markup.ts';
import { STYLESHEET } from './stylesheet.ts';

export interface Page {
  title: string;
  /** The content of `<main>`. It has the page's one `<h1>`. */
  body: Content;
  /** Links in the top bar, to elements of `body`. */
  sections?: { id: string; label: string }[];
  /** The theme until the reader picks one. */
  theme?: 'light' | 'dark' | 'system';
  /** Our own CSS, after the shared stylesheet. */
  styles?: string;
  /** Names of `*.bundle.ts` files to run. The plots' bundle is added when there is a plot. */
  bundles?: string[];
  /** Lets images load from files beside the page. Otherwise only `data:` images do. */
  hasImageFiles?: boolean;
}

export function renderPage(page: Page): string {
  const { title, sections = [], theme = 'system', bundles = [] } = page;
  const body = html`${page.body}`;
  const hasPlots = body.source.includes('<div class="plot');
  const themeScript = readBundle('theme');
  const scripts = [...(hasPlots ? ['plots'] : []), ...bundles].map(readBundle);
  const styles = STYLESHEET + (page.styles ?? '');
  const policy = [
    "default-src 'none'",
    `script-src ${[themeScript, ...scripts].map(hashOf).join(' ')}`,
    `style-src ${hashOf(styles)}`,
    "style-src-attr 'unsafe-inline'",
    `img-src data:${page.hasImageFiles ? " 'self' file:" : ''}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const links = sections.map(({ id, label }) => html`<a href="#${id}">${label}</a>`);
  return html`<!doctype html>
<html lang="en" data-theme="${theme}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${new Markup(styles)}</style>
${inline(themeScript)}
</head>
<body>
<header class="bar">
<a class="skip" href="#content">Skip to the content</a>
<span class="brand">cwv-harness</span>
${links.length > 0 && html`<nav aria-label="Sections">${links}</nav>`}
<button type="button" id="theme-toggle" aria-pressed="false">Dark</button>
</header>
<main id="content" tabindex="-1">${body}</main>
<footer>Made by cwv-harness ${packageVersion()}</footer>
${scripts.map(inline)}
</body>
</html>
`.source;
}

// esbuild escapes any `</script>` inside a bundle.
const inline = (script: string) => html`<script>${new Markup(script)}</script>`;

const hashOf = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

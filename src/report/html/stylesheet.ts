// Colour carries meaning only: a tone class (good, bad, warn, info, neutral) sets `--tone`.
export const STYLESHEET = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f7f7f5, #121417);
  --card: light-dark(#ffffff, #1a1d22);
  --sunken: light-dark(#f1f1ee, #14161a);
  --line: light-dark(#deded9, #30353d);
  --text: light-dark(#1b1e23, #e6e8eb);
  --muted: light-dark(#575e68, #a2aab5);
  --good: light-dark(#12672f, #62d28a);
  --bad: light-dark(#b01f24, #ff9088);
  --warn: light-dark(#7d5200, #e9bb55);
  --info: light-dark(#1a56b8, #85b6ff);
  --tone: var(--muted);
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace;
  --gutter: max(1rem, calc(50% - 34rem));
  scroll-padding-top: 4rem;
}
:root[data-theme="light"] { color-scheme: light; }
:root[data-theme="dark"] { color-scheme: dark; }
.good { --tone: var(--good); }
.bad { --tone: var(--bad); }
.warn { --tone: var(--warn); }
.info { --tone: var(--info); }
.neutral { --tone: var(--muted); }

* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  margin: 0; background: var(--page); color: var(--text);
  font: 0.9375rem/1.55 system-ui, -apple-system, "Segoe UI", sans-serif;
}
main { padding: 2rem var(--gutter); outline: none; overflow-wrap: anywhere; }
footer { padding: 0 var(--gutter) 2rem; color: var(--muted); font-size: 0.8125rem; }
h1, h2, h3, h4 { line-height: 1.25; font-weight: 650; }
h1 { margin: 0 0 0.5rem; font-size: clamp(1.4rem, 4vw, 1.9rem); letter-spacing: -0.015em; }
h2 { margin: 2.25rem 0 0.75rem; font-size: 1.2rem; }
h3, h4 { margin: 1.5rem 0 0.5rem; font-size: 0.9375rem; }
p, ul, ol { margin: 0.5rem 0; }
a { color: var(--info); text-underline-offset: 0.15em; }
img { max-width: 100%; }
code, pre { font-family: var(--mono); font-size: 0.8125rem; }
pre {
  margin: 0.5rem 0; padding: 0.75rem 1rem; max-height: 28rem; overflow: auto;
  background: var(--sunken); border-radius: 6px; white-space: pre-wrap;
}
button, select {
  min-height: 2rem; padding: 0 0.8rem; font: inherit; font-size: 0.8125rem; cursor: pointer;
  color: inherit; background: var(--card); border: 1px solid var(--line); border-radius: 1rem;
}
button[aria-pressed="true"] { border-color: var(--info); color: var(--info); }
:focus-visible { outline: 2px solid var(--info); outline-offset: 2px; }
details { border-top: 1px solid var(--line); }
summary { padding: 0.6rem 0; cursor: pointer; }
.muted { color: var(--muted); }
.toned { color: var(--tone); }

.bar {
  position: sticky; top: 0; z-index: 2; display: flex; align-items: center; gap: 1rem;
  height: 3.25rem; padding: 0 var(--gutter);
  background: var(--page); border-bottom: 1px solid var(--line);
}
.brand { font-weight: 650; white-space: nowrap; }
.bar nav { display: flex; min-width: 0; overflow-x: auto; scrollbar-width: thin; }
.bar nav a {
  padding: 0.6rem; color: var(--muted); text-decoration: none; white-space: nowrap;
  outline-offset: -2px;
}
.bar nav a:hover { color: var(--text); }
#theme-toggle { margin-left: auto; }
.skip:not(:focus), .unseen {
  position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%);
}

.card, .banner {
  margin: 1rem 0; padding: 1.1rem 1.25rem;
  background: var(--card); border: 1px solid var(--line); border-radius: 10px;
}
.banner { border-left: 4px solid var(--tone); }
:is(.card, .banner) > :first-child { margin-top: 0; }
:is(.card, .banner) > :last-child { margin-bottom: 0; }
.grid {
  display: grid; gap: 1rem; margin: 1.25rem 0;
  grid-template-columns: repeat(auto-fit, minmax(min(100%, 19rem), 1fr));
}
.chip {
  display: inline-block; padding: 0.05rem 0.6rem; border-radius: 1rem; vertical-align: middle;
  font-size: 0.75rem; font-weight: 600; line-height: 1.6; letter-spacing: 0; white-space: nowrap;
  color: var(--tone); background: color-mix(in srgb, var(--tone) 11%, var(--card));
}
.chip + .chip { margin-left: 0.3rem; }

.scroll { position: relative; margin: 0.75rem 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: 0.45rem 1rem 0.45rem 0; text-align: left; border-top: 1px solid var(--line); }
tbody th { font-weight: 600; }
thead th { border: 0; color: var(--muted); font-size: 0.75rem; font-weight: 500; }
td small { display: block; color: var(--muted); font-size: 0.75rem; }
.number { text-align: right; white-space: nowrap; }

figure { margin: 0; min-width: 0; }
figcaption { color: var(--muted); font-size: 0.8125rem; }
.plot { color: var(--muted); }
.plot svg { display: block; overflow: visible; }
.plot.interval { width: 15rem; height: 38px; }
.plot.samples, .plot.field { height: 190px; }
.plot.trials { height: 300px; }
.key { margin-left: 0.6rem; white-space: nowrap; }
.key::before { content: "○ "; color: var(--muted); }
.key.candidate::before { content: "● "; color: var(--info); }

.metrics b { font-weight: 600; }
.metrics tr > :last-child { padding-right: 0; }
.metrics td:nth-child(2) { max-width: 13rem; }
.metrics :is(th, td):nth-child(6) { padding-inline: 1.5rem; }

/* Each metric becomes a small block, so that nothing has to be scrolled sideways. */
@media (max-width: 56rem) {
  .metrics thead { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
  .metrics tbody tr {
    display: grid; grid-template-columns: auto auto minmax(0, 1fr) minmax(5rem, auto); gap: 0 0.3rem;
    padding: 0.6rem 0; border-top: 1px solid var(--line);
  }
  .metrics tbody tr:first-child { border: 0; }
  .metrics tbody tr > :nth-child(n) { max-width: none; padding: 0; border: 0; }
  .metrics tbody th { grid-area: 1 / 1 / 2 / 4; margin-right: 5.5rem; }
  .metrics td:is(:nth-child(2), :nth-child(3)) { display: contents; }
  .metrics .chip { grid-area: 1 / 3; place-self: center end; }
  .metrics td:nth-child(2) small { grid-area: 3 / 1 / 4 / 5; }
  .metrics b { grid-area: 1 / 4; }
  .metrics td:nth-child(3) small { grid-area: 2 / 3 / 3 / 5; }
  .metrics td:nth-child(4) { grid-area: 2 / 1; }
  .metrics td:nth-child(5) { grid-area: 2 / 2; }
  .metrics td:is(:nth-child(4), :nth-child(5)) { color: var(--muted); font-size: 0.75rem; text-align: left; }
  .metrics td:nth-child(5)::before { content: "→ "; }
  .metrics td:nth-child(6) { grid-area: 4 / 1 / 5 / 5; width: 54%; margin-top: 0.3rem; }
  .metrics td:nth-child(7) { grid-area: 4 / 1 / 5 / 5; width: 40%; margin: 0.4rem 0 0 auto; }
  .metrics .plot.interval { width: auto; }
}
@media (max-width: 40rem) {
  main { padding-top: 1.25rem; }
  .card, .banner { padding: 0.9rem; }
  .bar:has(nav) .brand { display: none; }
}
@media print { .bar { display: none; } }
`;

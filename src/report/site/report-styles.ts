export const REPORT_STYLES = `
.small { font-size: 0.8125rem; }
.lines { white-space: pre-line; }
:is(h2, h3, h4) .muted { margin-left: 0.3rem; font-size: 0.8125rem; font-weight: 400; }
:is(p, li) code { padding: 0.1em 0.3em; border-radius: 4px; background: color-mix(in srgb, var(--text) 7%, transparent); }

.sides { margin: 0 0 1rem; }
.sides .swatch { display: inline-block; color: var(--muted); white-space: normal; }
.sides code { color: var(--text); }
.answer { display: flex; gap: 0.9rem; }
.answer h1, .answer p { margin: 0.1rem 0 0; }
.answer h1 span { display: inline-block; }
.sign {
  display: grid; flex: none; place-items: center; width: 2.5rem; height: 2.5rem; border-radius: 50%;
  font-size: 1.25rem; font-weight: 700; color: var(--card); background: var(--tone);
}
.tally { display: flex; gap: 3px; margin-top: 1.25rem; }
.tally i { min-width: 6px; height: 6px; border-radius: 3px; background: var(--tone); }
.tally .warn { background: #e0a526; }
.tally .neutral { opacity: 0.35; }
.changes { margin: 1rem 0; }
.change { display: flex; flex-wrap: wrap; gap: 1rem 2.5rem; margin: 0; min-width: 0; }
.change > div { flex: 1 1 18rem; min-width: 0; }
.change .chip { margin-left: 0.3rem; }
.facts { display: flex; flex-wrap: wrap; gap: 0 0.9rem; }
.glimpse { flex: 0 1 calc(24rem * min(var(--shape), 1.1) + 2rem); margin-inline: auto; text-align: center; }
.glimpse:empty { display: none; }
.glimpse img { display: block; }
.glimpse figcaption { margin-top: 0.25rem; }
.change h2 { margin: 0; font-size: 0.9375rem; }
:is(.change, .failures) a { color: inherit; font-weight: 600; text-decoration-color: var(--line); }
:is(.change, .failures) a:hover { text-decoration-color: currentColor; }
.change p { margin: 0; }
.change .figure { margin-top: 0.5rem; font-size: 1.9rem; line-height: 1.25; letter-spacing: -0.02em; }
.figure span { color: var(--muted); font-size: 1.1rem; font-weight: 600; letter-spacing: 0; }
.figure strong { color: var(--tone); font-weight: 700; }
.change .plot { width: auto; max-width: 30rem; margin: 0.6rem 0 0.75rem; }
.change .cause { padding-top: 0.75rem; border-top: 1px solid var(--line); }
.change .cause + .cause { padding-top: 0.4rem; border: 0; }
.change:only-child .cause { font-size: 1.05rem; }
.failures { padding-block: 0.3rem; list-style: none; }
.failures li { display: flex; flex-wrap: wrap; gap: 0.1rem 0.75rem; padding: 0.55rem 0; }
.failures li + li { border-top: 1px solid var(--line); }
.failures a { margin-right: 0.4rem; }
.failures .chip { margin: 0; }

.filters, .filters div { display: flex; flex-wrap: wrap; gap: 0.4rem; align-items: center; }
.filters { gap: 0.5rem 0.9rem; margin-bottom: 0.75rem; }
.filters b { color: var(--tone); }
.filters [aria-pressed="true"], .filters [aria-pressed="true"] b {
  color: var(--card); background: var(--text); border-color: var(--text);
}
.filters input {
  flex: 1 1 7rem; min-width: 0; max-width: 16rem; height: 2rem; padding: 0 0.8rem; font: inherit; font-size: 0.8125rem;
  color: inherit; background: var(--card); border: 1px solid var(--line); border-radius: 1rem;
}
.filters input::placeholder { color: var(--muted); }
@media (scripting: none) { .filters, .reel { display: none; } }

.test { margin: 0.5rem 0; background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.test > summary {
  position: relative; display: flex; gap: 0.3rem 0.75rem; align-items: center; min-height: 3.4rem;
  padding: 0.5rem 1.25rem 0.5rem 2.4rem; border-radius: 10px; list-style: none;
}
.test > summary::-webkit-details-marker { display: none; }
.test > summary::before {
  content: ""; position: absolute; top: 1.45rem; left: 1.1rem; width: 0.45rem; height: 0.45rem;
  border: solid var(--tone); border-width: 0 2px 2px 0; rotate: -45deg;
}
.test[open] > summary::before { rotate: 45deg; }
.test > summary:hover { background: color-mix(in srgb, var(--text) 3%, transparent); }
.test h3 { margin: 0; font-size: 1rem; }
.test h3 .muted { white-space: nowrap; }
.chips { display: flex; flex: 1 1 0; flex-wrap: wrap; gap: 0.25rem; }
.chips .chip { margin: 0; }
.glance {
  display: grid; flex: none; grid-auto-flow: column; grid-auto-columns: 4.8rem; text-align: right; white-space: nowrap;
  font-size: 0.8125rem; line-height: 1.3; font-variant-numeric: tabular-nums;
}
.tests:has(.glance > :nth-child(5)) .glance { min-width: min(24rem, 100%); }
.glance > span { color: var(--tone); }
.glance :is(.bad, .good) { font-weight: 700; }
.glance small { display: block; color: var(--muted); font-size: 0.6875rem; font-weight: 400; }
.body { padding: 0.25rem 1.25rem 0.75rem; border-top: 1px solid var(--line); }
.body h4 { margin: 2rem 0 0.75rem; }
.body > details:first-of-type { margin-top: 1rem; }
.body > details { font-size: 0.8125rem; }
.findings { margin: 1rem 0; padding: 0 0 0 0.9rem; border-left: 3px solid var(--tone); list-style: none; }
.findings li + li { margin-top: 0.25rem; }
.grid.rounds { grid-template-columns: repeat(auto-fill, minmax(min(100%, 19rem), 1fr)); margin-top: 0; }

.phases thead th:nth-child(1) { width: 7.5rem; }
.phases thead th:nth-child(2) { width: 15rem; }
.phases td.number b { display: inline-block; min-width: 4.5rem; color: var(--tone); }
.phases .lanes { --paints: none; }
.phases i { --wait: 0%; }
.differences { margin: 0.5rem 0 0; gap: 0 2rem; font-size: 0.8125rem; }
.differences tbody th { font-weight: 400; overflow-wrap: anywhere; }

.evidence { display: flex; flex-wrap: wrap; gap: 1rem 1.5rem; align-items: start; }
.evidence figure { flex: 0 1 min(0.78 * var(--width), 42rem); }
.evidence figcaption { display: flex; justify-content: space-between; margin-bottom: 0.25rem; }
.evidence figcaption .swatch { margin: 0; }
.cutout { position: relative; overflow: hidden; border-radius: 6px; outline: 1px solid var(--line); }
.layer { position: absolute; inset: 0; background: var(--sunken); }
.cutout :is(img, i) { position: absolute; max-width: none; }
.cutout i { min-width: 4px; min-height: 4px; outline: 2px solid #e5177b; outline-offset: 2px; border-radius: 2px; }
.cutout i.mask { outline: 1px dashed #2563d9; background: #2563d91f; }
.cutout i b { position: absolute; top: -0.85rem; left: -0.85rem; }
.cutout i .inside { top: 2px; left: 2px; }
.cutout i b, .pin {
  display: inline-block; min-width: 1.15rem; border-radius: 0.6rem; text-align: center;
  font: 700 0.6875rem/1.15rem system-ui, sans-serif; color: #fff; background: #c9126a;
}
.slider .layer + .layer { clip-path: inset(0 calc(100% - var(--split)) 0 0); }
.slider input { position: absolute; inset: 0; height: 100%; opacity: 0; cursor: ew-resize; touch-action: pan-y; }
.handle { position: absolute; inset: 0 auto 0 var(--split); width: 2px; margin-left: -1px; background: #fff; box-shadow: 0 0 0 1px #0007; pointer-events: none; }
.handle::after {
  content: "‹ ›"; position: absolute; bottom: 0.5rem; left: -15px; width: 32px; border-radius: 50%; box-shadow: 0 0 0 1px #0007;
  font: 700 14px/32px system-ui, sans-serif; text-align: center; color: #1b1e23; background: #fff;
}
.cutout:has(:focus-visible) { outline: 2px solid var(--info); outline-offset: 2px; }
.items { flex: 1 1 16rem; min-width: 0; margin: 0; padding: 0; font-size: 0.8125rem; list-style: none; }
.items li { padding: 0.5rem 0; }
.items li + li { border-top: 1px solid var(--line); }
.items small { margin-left: 0.3rem; white-space: nowrap; }
.items p { margin: 0.25rem 0 0; }
.items .pin { margin-right: 0.35rem; }
.evidence + details { margin-top: 1rem; }

.about { display: grid; gap: 1rem 2rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, 16rem), 1fr)); font-size: 0.8125rem; }
.about dt { font-weight: 600; }
.about dd { margin: 0; color: var(--muted); }

@media (max-width: 48rem) {
  .test > summary { flex-wrap: wrap; padding: 0.75rem 0.9rem 0.75rem 2rem; }
  .test > summary::before { top: 1.15rem; left: 0.8rem; }
  .chips { flex-basis: auto; }
  .glance { width: 100%; grid-auto-columns: auto; gap: 0.5rem; text-align: left; font-size: 0.75rem; }
  .body { padding-inline: 0.9rem; }
  .evidence figure { flex-basis: var(--width); }
  .sign { width: 2rem; height: 2rem; font-size: 1rem; }
}
`;

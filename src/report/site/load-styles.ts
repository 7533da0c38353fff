/** For a page that has a waterfall, a filmstrip or a gauge of bands. */
export const LOAD_STYLES = `
:root { --baseline: light-dark(#7c8591, #8d96a3); --candidate: light-dark(#2563d9, #6ea8ff); }
.baseline { --side: var(--baseline); }
.candidate { --side: var(--candidate); }
.swatch { margin-right: 0.6rem; color: var(--text); font-size: 0.8125rem; white-space: nowrap; }
.swatch::before {
  content: ""; display: inline-block; width: 0.6rem; height: 0.6rem; margin-right: 0.35rem;
  border-radius: 2px; background: var(--side);
}
.ticks { display: flex; color: var(--muted); font-size: 0.6875rem; white-space: nowrap; }
.ticks span { flex: 1 1 0; min-width: 0; }

.gauge {
  position: relative; display: block; min-width: 6rem; height: 6px; margin: 0.55rem 0 0.4rem; border-radius: 3px;
  background: linear-gradient(90deg, light-dark(#9bd9ae, #2c6b42) var(--good-end),
    light-dark(#f5d383, #7d6222) 0 var(--poor-start), light-dark(#f3aaa5, #863b38) 0);
}
.gauge i {
  position: absolute; top: 50%; width: 12px; height: 12px; translate: -50% -50%;
  border: 2px solid var(--side); border-radius: 50%; background: var(--card);
}
.gauge .candidate { background: var(--side); border-color: var(--card); }
.gauge .baseline { width: 14px; height: 14px; }

.metrics td:has(.gauge) { min-width: 8.5rem; }

.waterfall { table-layout: fixed; margin-bottom: 0.5rem; font-size: 0.8125rem; }
.waterfall :is(th, td) { padding: 0.25rem 0.75rem 0.25rem 0; }
.waterfall thead th:nth-child(1) { width: 34%; }
.waterfall thead th:nth-child(2) { width: 5rem; }
.waterfall thead th:nth-child(3) { padding-right: 0; }
.waterfall tbody th { font-weight: 400; }
.waterfall tbody tr:hover { background: var(--sunken); }
.waterfall .chip { padding: 0 0.4rem; font-size: 0.6875rem; }
.address {
  display: inline-block; max-width: calc(100% - 0.4rem); margin-right: 0.4rem; vertical-align: middle;
  overflow: hidden; text-overflow: ellipsis; white-space: nowrap; font: 0.75rem/1.6 var(--mono);
}
.waterfall .lanes {
  padding-right: 0;
  background: var(--paints), linear-gradient(90deg, var(--line) 1px, transparent 0) 0 / var(--step);
}
.lanes i {
  display: block; min-width: 2px; height: 7px; margin-block: 2px; border-radius: 2px;
  background: linear-gradient(90deg, color-mix(in srgb, var(--side) 45%, var(--card)) var(--wait), var(--side) 0);
}

.film { display: grid; gap: 1rem 1.5rem; align-items: end; --now: 100%; }
.film.tall { grid-template-columns: auto minmax(0, 1fr); }
.screens { display: flex; gap: 0.75rem; justify-content: center; }
.screens > div { flex: 0 1 30rem; min-width: 0; }
.tall .screens > div { flex: 0 1 auto; width: 10.5rem; }
.screen, .cells span {
  aspect-ratio: var(--shape); overflow: hidden; background: var(--sunken);
  border: 1px solid var(--line); border-radius: 4px;
}
.screen { margin-top: 0.25rem; border-radius: 8px; }
.film img { display: block; width: 100%; }
.reel { min-width: 0; }
.reel p { margin: 0.5rem 0 0.2rem; color: var(--muted); font-size: 0.8125rem; }
.controls { display: flex; gap: 0.5rem; align-items: center; }
.controls button { min-width: 4.5rem; }
.controls output { margin-left: auto; font-weight: 600; font-variant-numeric: tabular-nums; }
.strip { position: relative; padding-bottom: 0.7rem; cursor: pointer; }
.cells { display: flex; gap: 2px; }
.cells span { flex: 1 1 0; min-width: 0; }
.reel i { display: inline-block; width: 9px; height: 9px; border: 2px solid var(--side); border-radius: 50%; }
.paint { margin-right: 0.4rem; white-space: nowrap; }
.strip i { position: absolute; bottom: 0; translate: -50%; }
.reel .LCP { background: var(--side); }
.strip::after {
  content: ""; position: absolute; inset: -2px auto 0.55rem var(--now); width: 2px; translate: -100%;
  background: var(--info);
}
.reel .ticks { text-align: right; }
input[type="range"] { display: block; width: 100%; height: 1.5rem; margin: 0; accent-color: var(--candidate); }

@media (max-width: 48rem) {
  .film.tall { grid-template-columns: minmax(0, 1fr); }
  .metrics td:has(.gauge) { min-width: 0; }
  .waterfall tr { display: grid; grid-template-columns: minmax(0, 1fr) auto; }
  .waterfall thead tr th:nth-child(n) { width: auto; }
  .waterfall tr > :nth-child(2) { padding-right: 0; }
  .waterfall tr > :nth-child(3) { grid-column: 1 / -1; border: 0; }
  .waterfall td small { display: inline; margin-left: 0.4rem; }
}
`;

import { html, type Markup } from '../html/markup.ts';
import type { Tone } from '../html/parts.ts';

/** The buttons and the search field that `report.bundle.ts` applies to the tests. */
export function filters<Tag extends string>(
  tests: readonly { chips: readonly { tag: Tag }[]; viewport: { label: string } }[],
  tags: readonly Tag[],
  toneOf: (tag: Tag) => Tone,
): Markup {
  const button = (kind: string, value: string, all: string[], tone = '') => {
    const count = all.filter((each) => each === value).length;
    return (
      count > 0 &&
      html`<button type="button" class="${tone}" name="${kind}" value="${value}" aria-pressed="false">${value} <b>${count}</b></button>`
    );
  };
  const given = tests.flatMap(({ chips }) => chips.map(({ tag }) => tag));
  const labels = tests.map(({ viewport }) => viewport.label);
  const viewports = [...new Set(labels)].map((label) => button('viewport', label, labels));
  return html`<div class="filters">
<div role="group" aria-label="Filter by chip">${tags.map((tag) => button('chips', tag, given, toneOf(tag)))}</div>
${viewports.length > 1 && html`<div role="group" aria-label="Filter by viewport">${viewports}</div>`}
<input type="search" aria-label="Filter by name" placeholder="Filter by name">
<span class="muted small" role="status"></span></div>`;
}

// Accessibility findings, numbered on the elements that they are about.

import { groupsOf } from '../../stats/groups.ts';
import { sum } from '../../stats/summary.ts';
import type { Finding } from '../../verdict/checks/fields.ts';
import type { TestResult } from '../../verdict/report-schema.ts';
import { type Content, html, type Markup } from '../html/markup.ts';
import { chip, disclosure, type Tone } from '../html/parts.ts';
import { areasAround, cutout, layer, outline, type Pictures, pin } from './cutout.ts';
import { section } from './wording.ts';

const MOST_LISTED = 12;
const MOST_PICTURES = 3;

const TONES: Record<Finding['status'], Tone> = {
  new: 'bad',
  accepted: 'info',
  changed: 'warn',
  fixed: 'good',
  old: 'neutral',
};

export async function accessibilitySection(
  { accessibility, viewport }: TestResult,
  pictures?: Pictures,
): Promise<Content> {
  if (!accessibility?.findings.length) return undefined;
  const { counts, findings } = accessibility;
  const group = async (all: Finding[], total: number, mostPictures: number) => {
    const listed = all.slice(0, MOST_LISTED);
    const figures = pictures && (await figuresOf(listed, viewport.height, mostPictures, pictures));
    const more = total - listed.length;
    return html`<div class="evidence">${figures}<ul class="items">${items(listed)}
${more > 0 && html`<li class="muted">and ${more} more: see report.json</li>`}</ul></div>`;
  };
  const differing = findings.filter(({ status }) => status !== 'old');
  const old = findings.filter(({ status }) => status === 'old');
  const differingCount = sum(Object.values(counts)) - counts.old;
  return section(
    'Accessibility',
    html`${differing.length > 0 && (await group(differing, differingCount, MOST_PICTURES))}
${old.length > 0 && disclosure(`Violations that the baseline has too (${counts.old})`, await group(old, counts.old, 1))}`,
  );
}

async function figuresOf(
  findings: Finding[],
  screenHeight: number,
  most: number,
  pictures: Pictures,
) {
  const figures: Markup[] = [];
  for (const file of new Set(findings.flatMap(({ screenshot }) => screenshot ?? []))) {
    const placed = findings.flatMap(({ screenshot, box, status }, index) =>
      screenshot === file && box ? [{ box, status, number: index + 1 }] : [],
    );
    const size = await pictures.sizeOf(file);
    const side = placed.every(({ status }) => status === 'fixed') ? 'baseline' : 'candidate';
    const boxes = placed.map(({ box }) => box);
    for (const area of size ? areasAround(boxes, size, screenHeight, most - figures.length) : []) {
      const picture = await layer(pictures, file, area, `The ${side}, from ${area.y} px down`);
      const outlines = placed.map(({ box, number }) => outline(area, box, number));
      figures.push(
        cutout(area, html`<span class="swatch ${side}">${side}</span>`, [picture, outlines]),
      );
    }
  }
  return figures;
}

/** A rule once, and under it the elements that break it. */
function items(findings: Finding[]): Markup[] {
  return groupsOf(findings, ({ rule, status }) => [rule, status]).map((alike) => {
    const [{ status, impact, rule, help, helpUrl }] = alike;
    const notes = alike.map(({ acceptedBecause, detail }) => acceptedBecause ?? detail);
    const elements = alike.map(
      (each, n) => html`<p>${pin(findings.indexOf(each) + 1)}<code>${each.element}</code>
<span class="muted">${each.html}</span></p>${notes[n] !== notes[n + 1] && html`<p class="muted lines">${notes[n]}</p>`}`,
    );
    const name = helpUrl.startsWith('https://') ? html`<a href="${helpUrl}">${rule}</a>` : rule;
    return html`<li>${chip(status, TONES[status])} <b>${help}</b> <span class="muted">${impact} ·</span> ${name}${elements}</li>`;
  });
}

// One site's accessibility violations: a rule once, and its elements numbered on the page.
import type { AuditedTest } from '../../verdict/single-site/schema.ts';
import { countOf } from '../format.ts';
import { type Content, html } from '../html/markup.ts';
import { chip, disclosure } from '../html/parts.ts';
import { areasAround, cutout, layer, outline, type Pictures, pin } from '../site/cutout.ts';
import { section } from '../site/wording.ts';

const MOST_RULES_PICTURED = 5;

type Rule = NonNullable<AuditedTest['accessibility']>['rules'][number];

export async function violationsSection(
  { accessibility, viewport }: AuditedTest,
  pictures?: Pictures,
): Promise<Content> {
  if (!accessibility) return undefined;
  const { count, rules, screenshot } = accessibility;
  if (count === 0) return section('Accessibility', html`<p>axe found no violation.</p>`);

  async function figureOf({ elements }: Rule): Promise<Content> {
    const size = screenshot && (await pictures?.sizeOf(screenshot));
    const boxes = elements.flatMap(({ box }) => box ?? []);
    const [area] = size ? areasAround(boxes, size, viewport.height, 1) : [];
    if (!pictures || !screenshot || !area) return undefined;
    return cutout(area, undefined, [
      await layer(pictures, screenshot, area, `The page, from ${area.y} px down`),
      elements.map(({ box }, index) => box && outline(area, box, index + 1)),
    ]);
  }
  const figures: Content[] = [];
  for (const rule of rules.slice(0, MOST_RULES_PICTURED)) figures.push(await figureOf(rule));
  const items = rules.map((rule, index) => ruleItem(rule, figures[index], index === 0));
  return section('Accessibility', html`<div>${items}</div>`, countOf(count, 'violation'));
}

function ruleItem(
  { rule, impact, help, helpUrl, count, elements }: Rule,
  figure: Content,
  open: boolean,
) {
  const items = elements.map(
    (each, index) => html`<li><p>${pin(index + 1)}<code>${each.element}</code>
<span class="muted">${each.html}</span></p><p class="muted">${each.detail}</p></li>`,
  );
  const more = count > elements.length && `And ${count - elements.length} more. `;
  const link = helpUrl.startsWith('https://') && html`<a href="${helpUrl}">How to fix ${rule}</a>`;
  const tone = impact === 'critical' || impact === 'serious' ? 'bad' : 'warn';
  return disclosure(
    html`${chip(impact, tone)} ${help} <span class="muted">${countOf(count, 'element')}</span>`,
    html`<div class="evidence">${figure}<ul class="items">${items}<li>${more}${link}</li></ul></div>`,
    { open },
  );
}

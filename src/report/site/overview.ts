// The first screen: what failed, the largest changes, and why.
import { groupsOf } from '../../stats/groups.ts';
import { type ChipTag, isFailing, worstFirst } from '../../verdict/chips.ts';
import type { Report, TestResult } from '../../verdict/report-schema.ts';
import { labelOf } from '../../verdict/site-metrics.ts';
import { checkLines } from '../check-lines.ts';
import {
  findingsOf,
  headline,
  largestChanges,
  outcomeLines,
  testTitle,
  timingNotes,
} from '../findings.ts';
import { countOf, formatChange, formatInterval, formatValue } from '../format.ts';
import { type Content, html, type Markup } from '../html/markup.ts';
import { chip, metricPlot, type Tone, toneOfMetric } from '../html/parts.ts';
import { verdictPhrase } from '../metric-table.ts';
import { anchorOf, sentence, toneOf, toneOfTest } from './wording.ts';

const MOST_CARDS = 3;
const MOST_FAILURES = 4;

const STATUS: Record<Report['summary']['status'], [sign: string, Tone]> = {
  passed: ['✓', 'good'],
  failed: ['✕', 'bad'],
  undecided: ['?', 'warn'],
  interrupted: ['!', 'warn'],
  'not-measured': ['!', 'warn'],
};

const TALLY = {
  bad: 'failing',
  warn: 'in doubt',
  good: 'improved',
  info: 'new or accepted',
  neutral: 'with no difference',
  'held neutral': 'held out',
};

type Change = ReturnType<typeof largestChanges>[number];

export function overview(report: Report): Markup {
  const { meta, summary, tests } = report;
  const [sign, tone] = STATUS[summary.status];
  const [, answer, rest] = headline(report).match(/^(.*?)\.(?: |$)(.*)$/s) ?? [];
  const problems = [...meta.errors, ...meta.warnings].map(
    (problem) => html`<div class="banner ${meta.errors.includes(problem) ? 'bad' : 'warn'}">
<p class="lines">${problem.message} <code>${problem.code}</code></p><p class="muted">${sentence(problem.nextStep)}</p></div>`,
  );
  const changes = changesToShow(tests);
  const cards =
    changes.length > 0 &&
    html`<div class="grid changes">${changes.map((group) => changeCard(group, changes.length === 1))}</div>`;
  const failures = otherFailures(tests, changes);
  return html`<section id="summary" aria-label="Summary">
<p class="sides"><span class="swatch baseline">${sideName(report, 'baseline')}</span><span class="unseen">against</span>
<span class="swatch candidate">${sideName(report, 'candidate')}</span></p>
<div class="answer ${tone}"><span class="sign" aria-hidden="true">${sign}</span><div><h1>${answer?.split(/(?<=,) /).map((clause) => html`<span>${clause}</span> `)}</h1>${(changes.length === 0 || summary.status === 'interrupted') && rest && html`<p class="muted">${rest}</p>`}</div></div>
${tests.length > 1 && tally(tests)}${problems}
${changes[0]?.[0].metric.verdict === 'worse' ? [cards, failures] : [failures, cards]}</section>`;
}

function sideName({ meta }: Report, side: 'baseline' | 'candidate'): Markup {
  const commit = meta.revisions[side].commit?.slice(0, 7);
  return html`${side} <code>${meta[side]}${commit && !meta[side].includes(commit) && ` (${commit})`}</code>`;
}

function tally(tests: readonly TestResult[]): Markup {
  // A held-out test that shows no change may still have had one.
  const kindOf = (test: TestResult) =>
    test.heldOut && toneOfTest(test) === 'neutral' ? 'held neutral' : toneOfTest(test);
  const groups = Object.entries(TALLY)
    .map(([tone, label]) => ({
      tone,
      label,
      count: tests.filter((test) => kindOf(test) === tone).length,
    }))
    .filter(({ count }) => count > 0);
  return html`<div class="tally">${groups.map(({ tone, count }) => html`<i class="${tone}" style="flex-grow:${count}"></i>`)}</div>
<p class="muted small">${countOf(tests.length, 'test')}: ${groups.map(({ count, label }) => `${count} ${label}`).join(', ')}</p>`;
}

/** Each is one metric of one page, in the viewports where it moved, largest first. */
function changesToShow(tests: readonly TestResult[]): [Change, ...Change[]][] {
  const moved = [...largestChanges(tests, 'worse'), ...largestChanges(tests, 'better')];
  const told = (moved.length > 0 ? moved : largestDoubts(tests)).filter(
    ({ test, name, metric }) => name !== 'fcp' || test.metrics.lcp?.verdict !== metric.verdict,
  );
  const groups = groupsOf(told, ({ test, name, metric }) => [test.name, name, metric.verdict]);
  return groups.slice(0, MOST_CARDS);
}

/** When nothing moved, what matters is the largest regression that could still be hiding. */
function largestDoubts(tests: readonly TestResult[]): Change[] {
  const size = ({ metric }: Change) => (metric.ruledOut ?? 0) / (metric.threshold || 1);
  return tests
    .flatMap((test) =>
      Object.entries(test.metrics).map(([name, metric]) => ({ test, name, metric })),
    )
    .filter(({ metric }) => metric.decides && metric.verdict === 'undecided' && metric.interval)
    .sort((a, b) => size(b) - size(a));
}

function changeCard([first, ...others]: [Change, ...Change[]], hasRoom: boolean): Markup {
  const { test, name, metric } = first;
  const { baseline, candidate, delta, interval, unit, verdict } = metric;
  const causes = test.causes.filter((cause) =>
    [cause.metric, ...cause.alsoExplains].includes(name),
  );
  const texts =
    verdict === 'undecided' ? [`${verdictPhrase(metric)}.`] : causes.map(({ text }) => text);
  // Each begins with what the card has said already: "LCP +480 ms: ".
  const reasons = texts
    .slice(0, 2)
    .map((text) => text.replace(/^.*?: (.)/, (_, letter) => letter.toUpperCase()));
  const facts = [
    `${formatValue(baseline, unit)} → ${formatValue(candidate, unit)}`,
    `interval ${formatInterval(interval, unit)}`,
    ...others.map((each) => `${each.test.viewport.label} ${formatChange(each.metric.delta, unit)}`),
  ];
  return html`<article class="card change ${toneOfMetric(metric)}"><div>
<h2><a href="#${anchorOf(test)}">${testTitle(test)}</a> ${chip(verdict, toneOfMetric(metric))}</h2>
<p class="figure"><span>${labelOf(name)}</span> <strong>${formatChange(delta, unit)}</strong></p>
<p class="facts muted small">${facts.map((text) => html`<span>${text}</span> `)}</p>
${metricPlot(metric)}${reasons.map((text) => html`<p class="cause">${sentence(text)}</p>`)}</div>
${hasRoom && name === 'lcp' && html`<figure class="glimpse" data-test="${anchorOf(test)}"></figure>`}</article>`;
}

/** The failures that the cards do not tell of. A page that fails alike in each viewport is one. */
function otherFailures(tests: readonly TestResult[], cards: Change[][]): Content {
  const carded = new Set(cards.flat().map(({ test }) => test));
  const failing = worstFirst(tests).flatMap((test) => {
    const tags = test.chips
      .map(({ tag }) => tag)
      .filter((tag) => isFailing(tag) && !(tag === 'regression' && carded.has(test)));
    return tags.length > 0 ? { test, tags } : [];
  });
  const failures = groupsOf(failing, ({ test, tags }) => [test.name, tags]);
  const items = failures.slice(0, MOST_FAILURES).map((alike) => {
    const [{ test, tags }] = alike;
    const viewports = alike.map((each) => each.test.viewport.label).join(', ');
    return html`<li><div><a href="#${anchorOf(test)}">${test.name} on ${viewports}</a> ${tags.map((tag) => html`${chip(tag, toneOf(tag))} `)}</div>
<div class="muted">${sentence(reasonFor(test, tags))}</div></li>`;
  });
  const more = failures.length - items.length;
  return (
    items.length > 0 &&
    html`<ul class="card failures" aria-label="What failed">${items}${more > 0 && html`<li><a href="#tests">and ${more} more</a></li>`}</ul>`
  );
}

function reasonFor(test: TestResult, [worst]: ChipTag[]): string {
  const errors = test.outcomes.filter(({ error }) => error).flatMap(outcomeLines);
  const lines: Partial<Record<ChipTag, string[]>> = {
    regression: test.causes.map(({ text }) => text),
    'over budget': timingNotes(test).filter((line) => line.includes('its budget')),
    'visual change': checkLines({ ...test, accessibility: undefined }),
    'accessibility regression': checkLines({ ...test, visreg: undefined }),
  };
  return (worst && lines[worst]?.[0]) ?? errors[0] ?? findingsOf(test)[0] ?? '';
}

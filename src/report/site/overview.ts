// The first screen: what failed, the largest changes, and why.
import { hasChip, isFailing, worstFirst } from '../../verdict/chips.ts';
import type { Report, TestResult } from '../../verdict/report-schema.ts';
import { labelOf } from '../../verdict/site-metrics.ts';
import { checkLines } from '../check-lines.ts';
import { findingsOf, headline, largestChanges, testTitle } from '../findings.ts';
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
  neutral: 'unchanged',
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
  return html`<section id="summary" aria-label="Summary">
<p class="sides"><span class="swatch baseline">${sideName(report, 'baseline')}</span><span class="unseen">against</span>
<span class="swatch candidate">${sideName(report, 'candidate')}</span></p>
<div class="answer ${tone}"><span class="sign" aria-hidden="true">${sign}</span><div><h1>${answer}</h1>${rest && html`<p class="muted">${rest}</p>`}</div></div>
${tally(tests)}${problems}
${changes.length > 0 && html`<div class="grid changes">${changes.map(changeCard)}</div>`}
${otherFailures(tests, changes)}</section>`;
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
  const groups = new Map<string, [Change, ...Change[]]>();
  for (const change of moved.length > 0 ? moved : largestDoubts(tests)) {
    const { test, name, metric } = change;
    if (name === 'fcp' && test.metrics.lcp?.verdict === metric.verdict) continue;
    const key = JSON.stringify([test.name, name, metric.verdict]);
    if (!groups.get(key)?.push(change)) groups.set(key, [change]);
  }
  return [...groups.values()].slice(0, MOST_CARDS);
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

function changeCard([{ test, name, metric }, ...others]: [Change, ...Change[]]): Markup {
  const { baseline, candidate, delta, interval, unit, verdict } = metric;
  const causes = test.causes.filter((cause) =>
    [cause.metric, ...cause.alsoExplains].includes(name),
  );
  // The card's own figure is the start of each sentence.
  const reasons = causes.slice(0, 2).map(({ text }) => text.replace(/^.*?: /, ''));
  const elsewhere = others.map(
    (other) => `${other.test.viewport.label} ${formatChange(other.metric.delta, unit)}`,
  );
  return html`<article class="card change ${toneOfMetric(metric)}">
<h2><a href="#${anchorOf(test)}">${testTitle(test)}</a></h2>
<p class="figure"><span>${labelOf(name)}</span> <strong>${formatChange(delta, unit)}</strong></p>
<p class="muted small">${formatValue(baseline, unit)} → ${formatValue(candidate, unit)} · interval ${formatInterval(interval, unit)}${elsewhere.map((text) => ` · ${text}`)}</p>
${metricPlot(metric)}
${(verdict === 'undecided' ? [verdictPhrase(metric)] : reasons).map((text) => html`<p class="cause">${sentence(text)}</p>`)}</article>`;
}

/** The failures that the cards do not tell of. */
function otherFailures(tests: readonly TestResult[], cards: Change[][]): Content {
  const carded = new Set(cards.flat().map(({ test }) => test));
  const failures = worstFirst(tests).flatMap((test) => {
    const isTold = carded.has(test) && hasChip(test, 'regression');
    const tags = test.chips
      .map(({ tag }) => tag)
      .filter((tag) => isFailing(tag) && !(isTold && tag === 'regression'));
    const [checked] = isTold ? checkLines(test) : [];
    return tags.length > 0 ? [{ test, tags, line: checked ?? findingsOf(test)[0] }] : [];
  });
  const items = failures.slice(0, MOST_FAILURES).map(
    ({ test, tags, line }) =>
      html`<li><div><a href="#${anchorOf(test)}">${testTitle(test)}</a> ${tags.map((tag) => chip(tag, toneOf(tag)))}</div>
<div class="muted">${line && sentence(line)}</div></li>`,
  );
  const more = failures.length - items.length;
  return (
    items.length > 0 &&
    html`<ul class="card failures" aria-label="What failed">${items}${more > 0 && html`<li><a href="#tests">and ${more} more</a></li>`}</ul>`
  );
}

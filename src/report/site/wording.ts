// The shared sentences and chips, as markup.
import { type ChipTag, isFailing } from '../../verdict/chips.ts';
import type { TestResult } from '../../verdict/report-schema.ts';
import { html, type Markup } from '../html/markup.ts';
import type { Tone } from '../html/parts.ts';

const TONES: Partial<Record<ChipTag, Tone>> = {
  improvement: 'good',
  'accessibility fixed': 'good',
  inconclusive: 'warn',
  flaky: 'warn',
  'visreg unstable': 'warn',
  new: 'info',
  accepted: 'info',
};

export const toneOf = (tag: ChipTag): Tone => (isFailing(tag) ? 'bad' : (TONES[tag] ?? 'neutral'));

/** Chips are stored worst first. */
export const toneOfTest = ({ chips: [worst] }: TestResult): Tone =>
  worst ? toneOf(worst.tag) : 'neutral';

export const anchorOf = ({ id }: TestResult): string => `test-${id}`;

/** A sentence, with what it puts between backticks set as code. */
export function sentence(text: string): Markup {
  // The picture that a sentence points to is right below it here.
  const parts = text.replace(/ See \S+\.png in the run's folder\.$/, '').split(/`([^`]+)`/);
  return html`${parts.map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part))}`;
}

export function section(title: string, content: Markup, note?: string): Markup {
  return html`<h4>${title}${note && html` <span class="muted">${note}</span>`}</h4>${content}`;
}

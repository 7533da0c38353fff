import { z } from 'zod';

/** The chips that fail a run, worst first, with what one and several of them are called. */
export const FAILING_CHIPS = {
  broken: ['broken test', 'broken tests'],
  regression: ['perf regression', 'perf regressions'],
  'over budget': ['test over budget', 'tests over budget'],
  'visual change': ['visual change', 'visual changes'],
  'accessibility regression': ['accessibility regression', 'accessibility regressions'],
  'accessibility error': ['accessibility error', 'accessibility errors'],
  'accessibility blocked': ['blocked accessibility scan', 'blocked accessibility scans'],
} as const;

const INFORMING_CHIPS = [
  'inconclusive',
  'improvement',
  'new',
  'accepted',
  'flaky',
  'visreg unstable',
  'accessibility changed',
  'accessibility fixed',
  'accessibility finding',
  'no difference',
] as const;

type FailingTag = keyof typeof FAILING_CHIPS;
export type ChipTag = FailingTag | (typeof INFORMING_CHIPS)[number];

/** Every chip, from the one that most needs attention to the one that least does. */
export const CHIP_ORDER = [...Object.keys(FAILING_CHIPS), ...INFORMING_CHIPS] as ChipTag[];

export const chipSchema = z.object({ tag: z.enum(CHIP_ORDER) });

export const isFailing = (tag: ChipTag): tag is FailingTag => tag in FAILING_CHIPS;

export function hasChip(test: { chips: readonly { tag: ChipTag }[] }, tag: ChipTag): boolean {
  return test.chips.some((chip) => chip.tag === tag);
}

export function worstFirst<Test extends { chips: { tag: ChipTag }[] }>(
  tests: readonly Test[],
): Test[] {
  const rank = ({ chips }: Test) =>
    Math.min(CHIP_ORDER.length, ...chips.map(({ tag }) => CHIP_ORDER.indexOf(tag)));
  return tests.toSorted((a, b) => rank(a) - rank(b));
}

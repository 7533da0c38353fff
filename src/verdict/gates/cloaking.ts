// Does the server give another user agent other HTML? Pages differ from one answer to the next by
// themselves, so two answers to one user agent first show how strictly they can be compared.
import type { SideName } from '../../config/sides.ts';
import type { Cloaking } from './evidence.ts';

/** A document's elements in order, each with what it holds that should not vary. */
export type Outline = { tag: string; content: string }[];

export interface Answers {
  /** Fetched before and after the others, so that a change in time shows between these two. */
  ordinary: [Outline, Outline];
  others: Record<string, Outline>;
}

export function findCloaking({ baseline, candidate }: Record<SideName, Answers>): Cloaking {
  const isExact = isDeterministic(candidate);
  const differences = Object.keys(candidate.others).flatMap((agent) => {
    // Frameworks serve bots a page of their own. What the baseline does already is no news.
    const known = differencesFor(agent, baseline, isExact && isDeterministic(baseline));
    const tags = differencesFor(agent, candidate, isExact).filter((tag) => !known.includes(tag));
    return tags.length > 0 ? [{ agent, tags }] : [];
  });
  return { method: isExact ? 'exactly' : 'by tag sequence', differences };
}

const isDeterministic = ({ ordinary: [first, second] }: Answers) =>
  JSON.stringify(first) === JSON.stringify(second);

/** Such as `<script> missing` and `<img> added`. */
function differencesFor(agent: string, { ordinary, others }: Answers, isExact: boolean): string[] {
  const unsteady = new Set(unmatched(...ordinary, false).map(({ tag }) => tag));
  const steady = (outline: Outline) => outline.filter(({ tag }) => !unsteady.has(tag));
  const [usual, other] = [steady(ordinary[0]), steady(others[agent] ?? [])];
  const found = unmatched(usual, other, isExact).map(({ tag, how }) => `<${tag}> ${how}`);
  const orderOf = (outline: Outline) => outline.map(({ tag }) => tag).join();
  const isReordered =
    orderOf(usual) === orderOf(steady(ordinary[1])) && orderOf(usual) !== orderOf(other);
  return found.length === 0 && isReordered ? ['another order'] : [...new Set(found)];
}

function unmatched(usual: Outline, other: Outline, isExact: boolean) {
  const surplus = new Map<string, { tag: string; count: number }>();
  const count = (outline: Outline, step: number) => {
    for (const { tag, content } of outline) {
      const key = isExact ? `${tag} ${content}` : tag;
      surplus.set(key, { tag, count: (surplus.get(key)?.count ?? 0) + step });
    }
  };
  count(usual, -1);
  count(other, 1);
  return [...surplus.values()]
    .filter(({ count }) => count !== 0)
    .map(({ tag, count }) => ({ tag, how: count > 0 ? 'added' : 'missing' }));
}

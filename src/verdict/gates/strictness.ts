// The settings that decide how hard it is to be promoted, and what makes them weaker.
import { z } from 'zod';

/** Each entry is named as in the config, and filed by the way in which it can be weakened. */
export const rulesSchema = z.object({
  /** A larger number, or none, is weaker. */
  ceilings: z.record(z.string(), z.number()),
  /** A smaller number is weaker. */
  floors: z.record(z.string(), z.number()),
  /** Checks that are made. To lose one is weaker. */
  checks: z.array(z.string()),
  /** Things that checks pass over. To gain one is weaker. */
  exemptions: z.array(z.string()),
});

export type Rules = z.infer<typeof rulesSchema>;

export function weakenings(before: Rules, now: Rules): string[] {
  const moved = (kind: 'ceilings' | 'floors', direction: number, whenAbsent: number) =>
    Object.entries(before[kind])
      .filter(([name, was]) => direction * ((now[kind][name] ?? whenAbsent) - was) > 0)
      .map(([name, was]) => `${name}: ${was} → ${now[kind][name] ?? 'none'}`);
  const without = (items: string[], others: string[]) => {
    const excluded = new Set(others);
    return items.filter((item) => !excluded.has(item));
  };
  return [
    ...moved('ceilings', 1, Infinity),
    // A profile that is deleted can promote nothing.
    ...moved('floors', -1, Infinity),
    ...without(before.checks, now.checks).map((check) => `${check} is gone`),
    ...without(now.exemptions, before.exemptions).map((exemption) => `${exemption} is new`),
  ];
}

// Causes are always looked for as if the candidate were the slower side. For an improvement the
// sides are swapped first, and each finding is then told the other way round.
import prettyBytes from 'pretty-bytes';
import type { Cause } from './schema.ts';

export interface Finding extends Pick<Cause, 'kind' | 'subject' | 'url'> {
  /** How much of the change it accounts for, in the metric's unit. */
  amount: number;
  worse: string;
  better: string;
}

export const ms = (value: number) => `${Math.round(value)} ms`;

export const size = (bytes: number) => prettyBytes(Math.round(bytes));

/** Names of files and elements are set off from the sentence; our own words for them are not. */
export const code = (name: string) =>
  /^(the HTML|the page|inline scripts)$/.test(name) ? name : `\`${name}\``;

export function about({ name, url }: { name: string; url: string }) {
  return { subject: name, url };
}

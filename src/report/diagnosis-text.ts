// Where the time goes on one side, in plain lines. They hold text from the page: escape them.
import { fileName } from '../verdict/causes/file-names.ts';
import { type Diagnosis, LCP_PHASES, PHASE_LABELS } from '../verdict/causes/schema.ts';
import { formatValue, ms, someOf } from './format.ts';

export function diagnosisLines(diagnosis: Diagnosis | null): string[] {
  if (!diagnosis) return [];
  const { lcp, blockingRequests, scripts, shifts } = diagnosis;
  const blocking = blockingRequests.map(
    ({ name, bytes, endMs }) => `${name} (${formatValue(bytes, 'bytes')}, until ${ms(endMs)})`,
  );
  return [
    ...(lcp ? lcpLines(lcp) : []),
    ...listed('Blocks rendering', blocking.length > 0 ? blocking : ['nothing']),
    ...listed(
      'Longest on the main thread',
      scripts.map((script) => `${script.name} (${ms(script.ms)})`),
    ),
    ...listed(
      'Shifted',
      shifts.map(({ element, value }) => `${element} (${formatValue(value, '')})`),
    ),
  ];
}

function lcpLines({ element, text, url, phases }: NonNullable<Diagnosis['lcp']>): string[] {
  const content = url.startsWith('data:') ? 'an inline image' : url ? fileName(url) : `"${text}"`;
  const parts = LCP_PHASES.filter((phase) => url || phases[phase] > 0).map(
    (phase) => `${PHASE_LABELS[phase]} ${ms(phases[phase])}`,
  );
  return [
    `LCP element: ${element || 'one that was later removed'}${url || text ? ` (${content})` : ''}.`,
    `LCP phases: ${parts.join(', ')}.`,
  ];
}

function listed(title: string, items: string[]): string[] {
  return items.length > 0 ? [`${title}: ${someOf(items)}.`] : [];
}

import { PRESET_SCREENS, withThrottling } from '../../src/config/viewports.ts';
import { judgeAuditedTest } from '../../src/verdict/single-site/judge.ts';

export const VIOLATION = {
  ...{ rule: 'image-alt', impact: 'critical', help: 'Images need a text', helpUrl: '' },
  ...{ detail: 'No alt', element: 'img.private', html: '<img class="private">' },
};

/** A test with one load for each set of metrics. */
export function judged(loads, evidence = {}, rules = {}) {
  const viewport = withThrottling(PRESET_SCREENS.phone);
  const lcp = { element: 'h1#private', text: 'Private words', url: '', size: 1 };
  const detail = { lcp, requests: [], scripts: [], shifts: [], consoleErrors: ['private error'] };
  const samples = loads.map((metrics, index) => ({ round: index + 1, metrics, detail }));
  return judgeAuditedTest(
    { id: 'private-phone', name: '/private', path: '/private', viewport },
    { samples, outcomes: [{ stage: 'load', kind: 'ok' }], ...evidence },
    { budgets: {}, ...rules },
  );
}

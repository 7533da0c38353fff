// The verdict of the visual and accessibility checks on one test.

import type { Claims } from './checks/acceptance.ts';
import { judgeAccessibility, unscanned } from './checks/accessibility.ts';
import type { CheckFields } from './checks/fields.ts';
import type { CheckRecord } from './checks/record.ts';
import { type CheckStage, skippedStage } from './checks/stage.ts';
import { judgeVisual } from './checks/visual.ts';
import { brokenStage, type StageResult } from './outcome.ts';
import type { TestSettings } from './run-settings.ts';

export { checkFields } from './checks/fields.ts';
export type { CheckRecord };

const BOT_WALL = {
  code: 'BOT_PROTECTION',
  message: 'Bot protection answered instead of the page.',
  nextStep: 'Let the run through with a bypass header in `headers`, or compare a local build.',
};

export function judgeChecks(
  { categories }: Pick<TestSettings, 'categories'>,
  record: CheckRecord | undefined,
): { stages: StageResult[]; fields: CheckFields; claims: Claims } {
  const judged = categories
    .filter((category) => category !== 'perf')
    .map((category) => withRetries(judgeStage(category, record), record));
  return {
    stages: judged.map(({ fields, claims, ...stage }) => stage),
    fields: Object.assign({}, ...judged.map(({ fields }) => fields)),
    claims: judged.flatMap(({ claims }) => claims ?? []),
  };
}

function judgeStage(stage: 'visreg' | 'accessibility', record?: CheckRecord): CheckStage {
  if (record?.blocked) {
    const error = { ...BOT_WALL, side: record.blocked };
    if (stage === 'accessibility') return unscanned('accessibility blocked', error);
    return skippedStage(stage, `No screenshots were compared. ${BOT_WALL.message}`);
  }
  if (record?.breakdown) return brokenStage(stage, record.breakdown, record.logs);
  if (stage === 'visreg' && record?.visreg) return judgeVisual(record.visreg, record.acceptances);
  if (stage === 'accessibility' && record?.accessibility) {
    return judgeAccessibility(record.accessibility, record.acceptances);
  }
  return skippedStage(stage, 'The run ended before this test had its screenshots and scans.');
}

function withRetries(stage: CheckStage, record?: CheckRecord): CheckStage {
  const logs = record?.logs ?? [];
  if (stage.outcome.kind === 'skipped' || logs.length === 0) return stage;
  const chips = stage.outcome.kind === 'ok' ? [...stage.chips, 'flaky' as const] : stage.chips;
  return { ...stage, chips, outcome: { ...stage.outcome, logs } };
}

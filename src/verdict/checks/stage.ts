import type { Category } from '../../config/measurement-settings.ts';
import type { StageResult } from '../outcome.ts';
import type { Claims } from './acceptance.ts';
import type { CheckFields } from './fields.ts';

export interface CheckStage extends StageResult {
  fields?: CheckFields;
  claims?: Claims;
}

export function skippedStage(stage: Category, reason: string): StageResult {
  const outcome = { stage, kind: 'skipped', summary: { reason } } as const;
  return { outcome, chips: ['inconclusive'], isCompared: false };
}

import { z } from 'zod';
import { configSchema } from '../../src/config/schema.ts';
import { causeFields, explain } from '../../src/verdict/causes/explain.ts';
import { planTiming } from '../../src/verdict/timing-plan.ts';
import { judgeTimingStage } from '../../src/verdict/timing-stage.ts';

/** The metrics of these samples, and their causes as the schema of `report.json` accepts them. */
export function explained(samples) {
  const rounds = Math.max(...samples.map(({ round }) => round));
  const plan = planTiming(configSchema.parse({}), [{ hasSteps: true }], { rounds });
  const { metrics } = judgeTimingStage(samples, plan).fields;
  return { metrics, ...z.object(causeFields).parse(explain(samples, metrics)) };
}

export const swappedSides = (samples) =>
  samples.map((each) => ({ ...each, side: each.side === 'baseline' ? 'candidate' : 'baseline' }));

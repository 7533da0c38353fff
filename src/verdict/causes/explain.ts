import { z } from 'zod';
import type { LoadDetail } from '../../browser/load-detail.ts';
import type { Sample } from '../../sampling/sample.ts';
import type { MetricResult } from '../metric.ts';

export const causeFields = {
  causes: z.array(z.object({ metric: z.string(), text: z.string() })),
};

export function explain(
  _samples: readonly Sample<LoadDetail>[],
  _metrics: Record<string, MetricResult>,
): z.infer<z.ZodObject<typeof causeFields>> {
  return { causes: [] };
}

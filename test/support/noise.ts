// Seeded noise for simulations. Each kind has a standard deviation of about 1.
import { normalQuantile } from '../../src/stats/distributions.ts';

const normal = (random) => normalQuantile(Math.max(random(), 1e-12));

export const NOISE = {
  normal,
  skewed: (random) => -Math.log(1 - random()) - 1,
  twoPeaked: (random) => (random() < 0.3 ? 2.08 : 0) + 0.3 * normal(random),
  rounded: (random) => Math.round(normal(random) * 2) / 2,
  /** `time` counts samples, so the side that starts second always meets a slower machine. */
  drifting: (random, time) => normal(random) + 0.15 * time,
};

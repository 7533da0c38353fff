import { compareOptionsSchema } from '../../compare/options.ts';
import { countedCompare } from '../../compare/repeats/counted-compare.ts';
import { comparisonBrief } from '../../report/briefs/comparison.ts';
import { doctorBrief } from '../../report/briefs/doctor.ts';
import { doctor } from '../../setup/doctor/doctor.ts';
import { config, tool } from '../tool.ts';

const { baseline, candidate, pages, viewports, categories, filter, ...more } =
  compareOptionsSchema.shape;
const { rounds, quick, metric, maxTimeMs, ignoreHttpsErrors } = more;

export const siteTools = [
  tool({
    name: 'compare',
    description:
      'Tell whether a change made a site faster or slower, by how much and why, and whether it looks different or is less accessible. By default it builds the working tree and its base branch. Repeats on the same two trees are counted: a failure stands, and the bar rises.',
    input: {
      baseline,
      candidate,
      pages: pages.describe('Paths, such as /pricing.'),
      viewports: viewports.describe('phone, tablet, desktop.'),
      categories,
      filter: filter.describe('A pattern that names the scenarios to run.'),
      quick,
      metric,
      rounds,
      maxTimeMs,
      ignoreHttpsErrors,
      config,
    },
    run: async (input, context, engine) =>
      comparisonBrief(await countedCompare(input, context, engine), input.metric),
  }),
  tool({
    name: 'doctor',
    description: 'Check the browser, config, git, build, servers and pages, with a fix for each.',
    input: { config },
    opensOwnSides: true,
    run: async (input, context) => doctorBrief(await doctor(input, context)),
  }),
];

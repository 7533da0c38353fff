import { join } from 'node:path';
import { audit } from '../../audit/audit.ts';
import { auditOptionsSchema, profileOptionsSchema } from '../../audit/options.ts';
import { profile } from '../../audit/profile.ts';
import { compareOptionsSchema } from '../../compare/options.ts';
import { countedCompare } from '../../compare/repeats/counted-compare.ts';
import { comparisonBrief } from '../../report/briefs/comparison.ts';
import { doctorBrief } from '../../report/briefs/doctor.ts';
import { auditBrief, profileBrief } from '../../report/single-site/briefs.ts';
import { doctor } from '../../setup/doctor/doctor.ts';
import { stateDir } from '../../system/paths.ts';
import { config, tool } from '../tool.ts';

const { baseline, candidate, pages, viewports, categories, filter, ...more } =
  compareOptionsSchema.shape;
const { rounds, quick, metric, maxTimeMs, ignoreHttpsErrors } = more;
const { url, loads } = auditOptionsSchema.shape;

const choiceOfTests = {
  pages: pages.describe('Paths, such as /pricing.'),
  viewports: viewports.describe('phone, tablet, desktop.'),
  categories,
  filter: filter.describe('A pattern that names the scenarios to run.'),
};

export const siteTools = [
  tool({
    name: 'compare',
    description:
      'Tell whether a change made a site faster or slower, by how much and why, and whether it looks different or is less accessible. By default it builds the working tree and its base branch. Repeats on the same two trees are counted: a failure stands, and the bar rises.',
    input: {
      baseline,
      candidate,
      ...choiceOfTests,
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
    name: 'profile',
    description:
      "Show where one page's time and bytes go: LCP phases, blocking requests, scripts, and Lighthouse's advice. Use it before changing anything.",
    input: { ...profileOptionsSchema.shape, config },
    opensOwnSides: true,
    async run({ save = join(stateDir('profiles'), 'latest.json'), ...input }, context) {
      return profileBrief(await profile({ ...input, save }, context));
    },
  }),
  tool({
    name: 'audit',
    description:
      "Check one site's pages for speed, accessibility and readiness for agents, with nothing to compare it to.",
    input: { url, ...choiceOfTests, loads, ignoreHttpsErrors, config },
    opensOwnSides: true,
    run: async (input, context) => auditBrief(await audit(input, context)),
  }),
  tool({
    name: 'doctor',
    description: 'Check the browser, config, git, build, servers and pages, with a fix for each.',
    input: { config },
    opensOwnSides: true,
    run: async (input, context) => doctorBrief(await doctor(input, context)),
  }),
];

import { z } from 'zod';
import { verifyIntegrity } from '../../experiments/integrity.ts';
import { leaderboard } from '../../experiments/leaderboard.ts';
import { newExperiment, newOptionsSchema } from '../../experiments/register.ts';
import { runExperiment } from '../../experiments/run.ts';
import { selftest } from '../../experiments/selftest.ts';
import { giveVerdict } from '../../experiments/verdict.ts';
import {
  integrityBrief,
  leaderboardBrief,
  selftestBrief,
  trialBrief,
} from '../../report/experiments/briefs.ts';
import { config, tool } from '../tool.ts';

// Weakening a gate is for a person to do, on the command line.
const { amendGates, ...registration } = newOptionsSchema.shape;
const experiment = z.string().describe('Its number, such as 0001, or its name.');
const candidate = z.string().optional().describe('A git ref. Default: the working tree.');

export const experimentTools = [
  tool({
    name: 'experiment_new',
    description:
      'Register an experiment before making the change. It fixes the objective, the target pages and the baseline commit.',
    input: { ...registration, config },
    isOffline: true,
    async run(input, context) {
      const { registration, file, loads } = await newExperiment(input, context);
      const { name, objective, targetPages, rounds } = registration;
      return {
        verdict: 'done',
        summary: `Registered ${name}: ${objective.metric} on ${targetPages.join(', ')}, in ${rounds} rounds (${loads} loads).`,
        nextStep: `Make the change, then call experiment_run with experiment "${name}".`,
        files: [file],
      };
    },
  }),
  tool({
    name: 'experiment_run',
    description:
      'Run a registered experiment: promote or iterate. Every run is a counted trial, even one that is cancelled, and raises the bar for all.',
    input: { experiment, candidate, config },
    opensOwnSides: true,
    run: async (input, context) => trialBrief(await runExperiment(input, context)),
  }),
  tool({
    name: 'experiment_verdict',
    description:
      'Check a promoted change on the held-out pages, or with shipDate against field data. It is scarce: ask the user first.',
    input: {
      experiment,
      iAcceptTheCost: z.boolean().describe('True only if the user has agreed.'),
      shipDate: z.string().optional().describe('YYYY-MM-DD'),
      candidate,
      config,
    },
    opensOwnSides: true,
    run: async (input, context) => trialBrief(await giveVerdict(input, context)),
  }),
  tool({
    name: 'experiment_selftest',
    description: 'Run the battery on a build against itself, which must show no edge. Not counted.',
    input: { ref: z.string().optional().describe('Default: HEAD.'), config },
    opensOwnSides: true,
    run: async (input, context) => selftestBrief(await selftest(input, context)),
  }),
  tool({
    name: 'experiment_integrity',
    description: 'Check that the ledgers and stored trials are as they were written.',
    input: { deep: z.boolean().optional().describe('Grade every trial again.'), config },
    isOffline: true,
    run: async (input, context) => integrityBrief(await verifyIntegrity(input, context)),
  }),
  tool({
    name: 'leaderboard',
    description: "List the trials so far, and which still clear today's bar.",
    input: { html: z.boolean().optional().describe('Also write a page of plots.'), config },
    isOffline: true,
    run: async ({ html, config }, context) =>
      leaderboardBrief(await leaderboard({ html: html || undefined, config }, context)),
  }),
];

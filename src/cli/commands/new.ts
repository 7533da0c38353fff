import { relative } from 'node:path';
import type { Command } from 'commander';
import type { NewOptions } from '../../experiments/register.ts';
import { answerWith } from '../command.ts';
import { commaList, wholeNumber } from '../flag-values.ts';
import { FLAG } from '../shared-flags.ts';

const EXAMPLES = [
  'new --name 0001-smaller-hero --pages / --hypothesis "The hero image holds up the LCP"',
  'new --name 0002-split-bundle --profile responsiveness --smallest-effect 100',
];

export function register(program: Command): void {
  const command = program
    .command('new')
    .description('register an experiment, before you make the change')
    .requiredOption('--name <NNNN-slug>', 'a slug alone gets the next number')
    .option('--hypothesis <text>', 'what you will change, and why it should help')
    .option('--profile <name>', 'lcp, fcp, responsiveness, inp, cls or your own (default: lcp)')
    .option('--pages <names>', 'the targets; the others are only guarded (default: all)', commaList)
    .option(
      '--smallest-effect <n>',
      "the smallest gain worth having (default: the profile's)",
      (text) => Number(text.replace(/%$/, '')),
    )
    .option('--baseline <ref>', 'the commit to compare with (default: HEAD)')
    .option('--rounds <n>', 'rounds for each test (default: enough to clear the bar)', wholeNumber)
    .option('--declare <changes>', 'what is meant to change: lcp-element, content', commaList)
    .option('--amend-gates <reason>', 'put weaker gates on record')
    .option(...FLAG.config);
  answerWith<NewOptions>(command, EXAMPLES, async (flags, context) => {
    const { newExperiment } = await import('../../experiments/register.ts');
    const { registrationText } = await import('../../report/experiments/grade-text.ts');
    const result = await newExperiment(flags, context);
    const file = relative('.', result.file);
    return { json: result, text: () => registrationText(result.registration, { ...result, file }) };
  });
}

import type { Command } from 'commander';
import type { ProfileOptions } from '../../audit/options.ts';
import { answerWith } from '../command.ts';
import { FLAG } from '../shared-flags.ts';

const EXAMPLES = [
  'profile --page /pricing',
  'profile --page /pricing --variant baseline --save lhr.json',
  'profile --url localhost:3000 --viewport desktop',
];

export function register(program: Command): void {
  const command = program
    .command('profile')
    .description("show where one page's time and bytes go, with Lighthouse")
    .option('--page <path>', 'the page to profile (default: /)')
    .option('--variant <side>', 'baseline or candidate (default: candidate, the working tree)')
    .option('--url <site>', 'a URL, a folder or a git ref, in place of a variant')
    .option('--viewport <name>', 'phone, tablet or desktop (default: phone)')
    .option('--save <file>', "write Lighthouse's whole result to this file")
    .option(...FLAG.config)
    .option(...FLAG.ignoreHttpsErrors);

  answerWith<ProfileOptions>(command, EXAMPLES, async (flags, context) => {
    const { profile } = await import('../../audit/profile.ts');
    const { profileText } = await import('../../report/single-site/profile-text.ts');
    const result = await profile(flags, context);
    return { json: result, text: (colors) => profileText(result, colors) };
  });
}

// Flags that mean the same on several commands. Use them as `.option(...FLAG.config)`.
import { commaList, wholeNumber } from './flag-values.ts';

export const FLAG = {
  config: ['--config <file>', 'the config file (default: the nearest cwv.config.*)'],
  ignoreHttpsErrors: ['--ignore-https-errors', 'accept self-signed certificates'],
  filter: ['--filter <tests>', 'a pattern, a list or a file that names the tests to run'],
  rounds: ['--rounds <n>', 'take exactly this many rounds', wholeNumber],
  keepOldResults: ['--keep-old-results', 'keep every run, not just the last 20'],
  experiment: ['--experiment <NNNN>', 'its number or name'],
  keepLhr: ['--keep-lhr', "with the Lighthouse sampler, keep Lighthouse's reports"],
  pages: (verb: string) =>
    ['--pages <paths>', `pages to ${verb}, such as /,/pricing`, commaList] as const,
  viewports: (usual: string) =>
    ['--viewports <names>', `phone, tablet, desktop (default: ${usual})`, commaList] as const,
  out: (usual: string) => ['--out <dir>', `where results go (default: ${usual})`] as const,
} as const;

// A repository to run experiments in, on the fake rig.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { verifyIntegrity } from '../../src/experiments/integrity.ts';
import { leaderboard } from '../../src/experiments/leaderboard.ts';
import { newExperiment } from '../../src/experiments/register.ts';
import { regrade, runExperiment } from '../../src/experiments/run.ts';
import { giveVerdict } from '../../src/experiments/verdict.ts';
import { runContext } from '../../src/system/context.ts';
import { writeFiles } from '../support/folders.ts';
import { repositoryWith } from '../support/repositories.ts';
import { fakeRig, noisyLoads } from './fakes.ts';

/** The split holds out /pricing. */
const CONFIG = { pages: ['/', '/pricing', '/about'], serve: { static: 'site' } };

export const gaining = (percent) => fakeRig(noisyLoads({ gain: () => percent }));

export function projectWith(config = {}) {
  const cwd = repositoryWith({
    'cwv.config.json': { ...CONFIG, ...config },
    'site/index.html': 'A',
  });
  const context = runContext({ cwd });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  return {
    cwd,
    context,
    read,
    edit: (name, change) => writeFileSync(join(cwd, name), change(read(name))),
    configure: (changes) =>
      writeFiles(cwd, { 'cwv.config.json': { ...CONFIG, ...config, ...changes } }),
    register: (options = {}) => newExperiment({ name: 'idea', ...options }, context),
    run: (rig = gaining(20), experiment = '1') => runExperiment({ experiment }, context, rig),
    regrade: (options = {}) => regrade({ experiment: '1', ...options }, context),
    verdict: (options = {}, rig = gaining(20)) =>
      giveVerdict({ experiment: '1', iAcceptTheCost: true, ...options }, context, rig),
    trials: async () => (await leaderboard({}, context)).trials,
    async faults(options = {}) {
      const { findings } = await verifyIntegrity(options, context);
      return findings.filter(({ severity }) => severity === 'fail').map(({ code }) => code);
    },
  };
}

// Command files declare flags and nothing more. Each loads its workflow only when it runs,
// which keeps --help instant.
import { Command } from 'commander';
import { packageVersion } from '../system/paths.ts';
import { EXIT } from '../verdict/exit-codes.ts';
import { register as accept } from './commands/accept.ts';
import { register as assess } from './commands/assess.ts';
import { register as audit } from './commands/audit.ts';
import { register as bisect } from './commands/bisect.ts';
import { register as compare } from './commands/compare.ts';
import { register as cost } from './commands/cost.ts';
import { register as discover } from './commands/discover.ts';
import { register as doctor } from './commands/doctor.ts';
import { register as field } from './commands/field.ts';
import { register as init } from './commands/init.ts';
import { register as installBrowser } from './commands/install-browser.ts';
import { register as lab } from './commands/lab.ts';
import { register as leaderboard } from './commands/leaderboard.ts';
import { register as mcp } from './commands/mcp.ts';
import { register as measure } from './commands/measure.ts';
import { register as merge } from './commands/merge.ts';
import { register as newExperiment } from './commands/new.ts';
import { register as profile } from './commands/profile.ts';
import { register as regrade } from './commands/regrade.ts';
import { register as report } from './commands/report.ts';
import { register as result } from './commands/result.ts';
import { register as run } from './commands/run.ts';
import { register as schedule } from './commands/schedule.ts';
import { register as screen } from './commands/screen.ts';
import { register as selftest } from './commands/selftest.ts';
import { register as servers } from './commands/servers.ts';
import { register as verdict } from './commands/verdict.ts';
import { register as verifyIntegrity } from './commands/verify-integrity.ts';

const COMMANDS = {
  'Compare:': [compare, accept, result, report, merge],
  'Set up:': [init, doctor, installBrowser, servers, discover, assess, mcp],
  'Investigate:': [measure, profile, audit, bisect, cost],
  'Experiment:': [
    screen,
    newExperiment,
    run,
    regrade,
    leaderboard,
    verdict,
    verifyIntegrity,
    selftest,
    field,
    schedule,
    lab,
  ],
};

export function buildProgram(): Command {
  const program = new Command('cwv-harness')
    .description('Tells you whether a change really made a site faster or slower, and why.')
    .version(packageVersion())
    .enablePositionalOptions()
    .showHelpAfterError('Add --help to see what this command takes.')
    .exitOverride(({ exitCode, code, message }) => {
      if (exitCode === 0) process.exit(EXIT.ok);
      if (process.argv.includes('--json') && code !== 'commander.help') {
        const error = { code: 'BAD_COMMAND_LINE', message, nextStep: 'Run it with --help.' };
        console.log(JSON.stringify({ error }, null, 2));
      }
      process.exit(EXIT.usage);
    });
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const register of commands) register(program);
  }
  return program;
}

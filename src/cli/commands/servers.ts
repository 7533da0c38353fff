import type { Command } from 'commander';
import type { ServerStatus } from '../../verdict/setup.ts';
import { type Answer, answerWith } from '../command.ts';
import { wholeNumber } from '../flag-values.ts';
import { FLAG } from '../shared-flags.ts';

interface Flags {
  config?: string;
  json?: boolean;
}

const workflows = () => import('../../setup/servers.ts');
const access = () => import('../../setup/server-access.ts');
const renderers = () => import('../../report/setup/servers-text.ts');

async function statusAnswer(sides: ServerStatus[]): Promise<Answer> {
  const { statusText } = await renderers();
  return { json: { sides }, text: (colors) => statusText(sides, colors) };
}

export function register(program: Command): void {
  const servers = program
    .command('servers')
    .description('keep both sides running between comparisons');
  const subcommand = (usage: string, description: string) =>
    servers
      .command(usage)
      .description(description)
      .option(...FLAG.config);

  answerWith<Flags & { target?: string }>(
    subcommand('build [baseline] [candidate]', 'build the sides into the cache').option(
      '--target <side>',
      'build only the baseline or the candidate',
    ),
    ['servers build --target baseline'],
    async (flags, context, [baseline, candidate]) => {
      const builds = await (await workflows()).buildServers(
        { ...flags, baseline, candidate },
        context,
      );
      const { buildsText } = await renderers();
      return { json: { builds }, text: () => buildsText(builds) };
    },
  );

  answerWith<Flags>(
    subcommand(
      'start [baseline] [candidate]',
      'build and start both sides, and return when they answer',
    ),
    ['servers start', 'servers start v2.1.0'],
    async (flags, context, [baseline, candidate]) =>
      statusAnswer(
        await (await workflows()).startServers({ ...flags, baseline, candidate }, context),
      ),
  );

  answerWith<Flags>(
    subcommand('status', 'show what is running, where, and whether it is up to date'),
    ['servers status --json'],
    async (flags, context) => statusAnswer(await (await workflows()).serversStatus(flags, context)),
  );

  answerWith<Flags>(
    subcommand('sync', 'rebuild and restart the candidate from the working tree'),
    ['servers sync'],
    async (flags, context) => statusAnswer(await (await workflows()).syncServers(flags, context)),
  );

  answerWith<Flags>(
    subcommand(
      'run <side> <command...>',
      'run a command in the baseline or the candidate, and exit with its code',
    ).passThroughOptions(),
    ['servers run candidate npm run db:seed', `servers run baseline 'curl localhost:$PORT'`],
    async (flags, context, [side = '', ...words]) => {
      const [first = '', ...rest] = words[0] === '--' ? words.slice(1) : words;
      const command = rest.length > 0 ? ([first, ...rest] as const) : first;
      const stdio = [
        'inherit' as const,
        flags.json ? process.stderr : process.stdout,
        process.stderr,
      ];
      const exitCode = await (await access()).runInSide(
        { ...flags, side, command, stdio },
        context,
      );
      return { json: { side, exitCode }, text: () => '', exitCode };
    },
  );

  answerWith<Flags & { step?: string; lines?: number }>(
    subcommand('logs [side]', 'show the end of the logs')
      .option('--step <step>', 'install, build, prepare, server (the default) or smoke')
      .option('--lines <count>', 'how many lines (default: 50)', wholeNumber),
    ['servers logs', 'servers logs candidate --step build'],
    async (flags, context, [side]) => {
      const logs = await (await access()).serverLogs({ ...flags, side }, context);
      const { logsText } = await renderers();
      return { json: { logs }, text: (colors) => logsText(logs, colors) };
    },
  );

  answerWith<Flags>(
    subcommand('stop', 'stop both sides and all that they started'),
    ['servers stop'],
    async (flags, context) => {
      const stopped = await (await workflows()).stopServers(flags, context);
      const text =
        stopped.length > 0 ? `Stopped the ${stopped.join(' and the ')}.` : 'No side was running.';
      return { json: { stopped }, text: () => text };
    },
  );
}

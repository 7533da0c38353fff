// The server's life: from the client's first message until it goes, and nothing after that.
import { once } from 'node:events';
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { WarmEngine } from '../compare/warm-engine.ts';
import type { RunContext } from '../system/context.ts';
import { within } from '../system/timeouts.ts';
import { Jobs } from './jobs.ts';
import { createServer } from './server.ts';
import { experimentTools } from './tools/experiments.ts';
import { labTools } from './tools/lab.ts';
import { siteTools } from './tools/site.ts';

/** An agent that has moved on should not hold a browser, two servers and their ports all day. */
const IDLE_MS = 15 * 60_000;
/** Long enough for Compose to take its projects down. */
const STOP_GRACE_MS = 70_000;
/** The SDK's client follows SIGTERM with SIGKILL after 2 s. Our own exit kills what we started. */
const AFTER_SIGNAL_MS = 1500;

/** Resolves when the client has gone. The caller must then exit. */
export async function serveMcp({ cwd, signal }: RunContext): Promise<void> {
  const engine = new WarmEngine();
  const jobs = new Jobs({ afterMs: IDLE_MS, rest: () => engine.close() });
  // A promise that a scenario forgot to await ends its job, not the server.
  process.on('unhandledRejection', (fault) => {
    console.error(fault);
    jobs.failRunning(fault);
  });

  const transport = new StdioServerTransport(process.stdin, takeStdout());
  const tools = [...siteTools, ...experimentTools, ...labTools];
  serveStdio(() => createServer(tools, { cwd, jobs, engine }), { transport });
  const closed = new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => resolve(onclose?.());
  });
  const signalled = signal.aborted ? Promise.resolve() : once(signal, 'abort');
  await Promise.race([closed, signalled]);

  await transport.close();
  const stopped = jobs.stop().then(() => engine.close());
  await Promise.race([
    within(STOP_GRACE_MS, stopped),
    signalled.then(() => sleep(AFTER_SIGNAL_MS)),
  ]);
}

/** Configs and scenarios run in this process, and a `console.log` in one would break the protocol. */
function takeStdout(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  process.stderr.on('error', () => {});
  return new Writable({ write: (chunk, _, done) => void write(chunk, done) });
}

// The SDK's own client, with its default time-outs, on the built server.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI } from './cli.ts';

export async function connect(cwd, env = {}) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp'],
    cwd,
    env: { ...process.env, ...env },
    stderr: 'pipe',
  });
  const session = { stderr: '', errors: [] };
  transport.stderr.on('data', (text) => {
    session.stderr += text;
  });
  const client = new Client({ name: 'test', version: '0' });
  client.onerror = (error) => session.errors.push(error);
  await client.connect(transport);

  async function call(name, input = {}, options = undefined) {
    const result = await client.callTool({ name, arguments: input }, options);
    return { ...result.structuredContent, text: result.content[0].text, isError: result.isError };
  }
  /** Calls a tool, and waits as an agent would until its job has ended. */
  async function finish(name, input, options) {
    let answer = await call(name, input, options);
    while (answer.job) answer = await call('wait', { job: answer.job }, options);
    return answer;
  }
  /** Starts a job, and returns its handle once its progress matches. */
  async function startUntil(pattern, name, input) {
    let answer = await call(name, { ...input, waitSeconds: 0 });
    while (!pattern.test(answer.summary)) {
      if (!answer.job) throw new Error(`The job ended first: ${answer.text}`);
      answer = await call('wait', { job: answer.job, waitSeconds: 0.05 });
    }
    return answer.job;
  }
  const close = () => client.close();
  return Object.assign(session, { client, pid: transport.pid, call, finish, startUntil, close });
}

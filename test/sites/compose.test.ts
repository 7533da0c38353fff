import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { isolated } from '../../src/sites/serving/compose-model.ts';
import { packagePath, stateDir } from '../../src/system/paths.ts';
import { appWith, pagesIn, sidesIn } from '../support/apps.ts';
import { runCli } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/folders.ts';

afterEach(() => vi.unstubAllEnvs());

const RECORDED = packagePath('test/sites/recorded');
const SETTINGS = {
  service: 'web',
  port: 3000,
  setup: ['rake db:seed', { service: 'db', command: 'true' }],
};
const model = JSON.parse(readFileSync(join(RECORDED, 'compose.json'), 'utf8'));

function appOnStandIn() {
  const bin = folderWith({
    docker: `#!/bin/sh\nexec node "${packagePath('test/sites/docker-stand-in.cjs')}" "$@"\n`,
  });
  chmodSync(join(bin, 'docker'), 0o755);
  vi.stubEnv('PATH', bin + delimiter + process.env.PATH);
  vi.stubEnv('DOCKER_JOURNAL', join(bin, 'journal'));
  const build = { command: undefined, installCommand: null };
  const { dir } = appWith({ build, serve: { command: undefined, compose: SETTINGS } });
  const callsOn = (kind) =>
    readFileSync(join(bin, 'journal'), 'utf8')
      .split('\n')
      .flatMap(
        (line) => new RegExp(`^-p cwv-\\w+-${kind}-\\w+ -f \\S+ (.*)`).exec(line)?.[1] ?? [],
      );
  return { dir, callsOn };
}

const DOWN = 'down --volumes --remove-orphans';

test("a side shares no image, name, port or volume with the user's project", () => {
  const { services, volumes, networks } = isolated(model, 'side', SETTINGS);
  expect([services.web.image, services.worker.image, services.db.image]).toEqual([
    'side-web',
    'side-web',
    'postgres',
  ]);
  expect([services.web.container_name, services.db.ports, networks.default.name]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(services.web.networks.default.aliases).toEqual(['shop-web']);
  expect(volumes).toEqual({ data: {}, fixtures: { name: 'fixtures', external: true } });
  expect(() => isolated(model, 'side', { service: 'www' })).toThrow('no service "www"');
});

const realCompose = [['docker', 'compose'], ['docker-compose']].find(
  ([program, ...args]) => spawnSync(program, [...args, 'version']).status === 0,
);

test('the real Docker Compose accepts what we generate', ({ skip }) => {
  skip(!realCompose, 'Docker Compose is not installed. No engine is needed.');
  const [program, ...first] = realCompose;
  const configOf = (file) => {
    const args = [...first, '-f', file, 'config', '--format', 'json'];
    return JSON.parse(spawnSync(program, args, { env: { ...process.env, PORT: '4321' } }).stdout);
  };
  const generated = isolated(configOf(join(RECORDED, 'compose.yaml')), 'side', SETTINGS);
  const { services, volumes } = configOf(
    join(folderWith({ 'compose.json': generated }), 'compose.json'),
  );
  expect(services.web).toMatchObject({
    command: ['echo', '$$HOME'],
    build: { context: RECORDED },
    ports: [{ host_ip: '127.0.0.1', published: '4321', target: 3000 }],
  });
  expect(volumes.data.name).toBe('side_data');
});

test('each side is built from its own tree, set up, started and taken down', async () => {
  const { dir, callsOn } = appOnStandIn();
  writeFiles(dir, { 'page.html': 'two' });
  expect(await pagesIn(dir)).toEqual(['one', 'two']);
  for (const kind of ['ref', 'work']) {
    expect(callsOn(kind)).toEqual([
      'build',
      'run --rm -T web sh -c rake db:seed',
      'run --rm -T db sh -c true',
      'up --detach --wait --wait-timeout 240',
      'logs --no-color --follow',
      DOWN,
    ]);
  }
});

test("a project that fails to start shows its containers' logs, and is taken down", async () => {
  const { dir, callsOn } = appOnStandIn();
  vi.stubEnv('DOCKER_FAILS', '1');
  await expect(sidesIn(dir)).rejects.toThrow(/unhealthy.*no database/s);
  expect([callsOn('ref').at(-1), callsOn('work').at(-1)]).toEqual([DOWN, DOWN]);
});

test('commands run in the container, and the project of a killed run is taken down by the next', async () => {
  const { dir: cwd, callsOn } = appOnStandIn();
  const { json } = await runCli(['servers', 'start', '--json'], { cwd });
  await runCli(['servers', 'run', 'candidate', 'ls', '-l'], { cwd });
  for (const { pid } of json.sides) process.kill(pid, 'SIGKILL');
  await runCli(['servers', 'build', '--target', 'baseline'], { cwd });
  expect(callsOn('work').slice(-2)).toEqual(['exec -T web ls -l', DOWN]);
  expect(readdirSync(stateDir('compose'))).toEqual([]);
});

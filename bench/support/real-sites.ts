// Five unlike sites from npm. Each starts on loopback and gives `{ url, path, close }`.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import getPort from 'get-port';
import { serveFolder } from '../../src/sites/hosting/static-server.ts';
import { packagePath } from '../../src/system/paths.ts';
import { startProcess } from '../../src/system/processes/start.ts';
import { folderWith, writeFiles } from '../../test/support/folders.ts';
import { NEXT_FILES } from './next-site.ts';
import { installSitePackages } from './packages.ts';

const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };
const installed = (...path) => join(installSitePackages(), 'node_modules', ...path);

function copyOf(source, dir = folderWith()) {
  cpSync(source, dir, { recursive: true });
  return dir;
}

async function serveWithNode(args, cwd) {
  const port = await getPort();
  const url = `http://127.0.0.1:${port}`;
  const server = startProcess([process.execPath, ...args], {
    cwd,
    env: { ...env, PORT: String(port) },
    stdio: 'ignore',
  });
  while (!(await fetch(url).catch(() => null))) {
    if (server.child.exitCode !== null) throw new Error(`${args[0]} ended before it answered.`);
    await sleep(100);
  }
  return { url, close: () => server.stop() };
}

const DASHBOARD_SERVER = `
const app = require('express')();
app.use(require('compression')());
app.use(require('swagger-stats').getMiddleware({}));
app.listen(process.env.PORT, '127.0.0.1');`;

export const REAL_SITES = {
  async 'server-rendered (Next.js)'() {
    const cwd = writeFiles(join(installSitePackages(), 'next-site'), NEXT_FILES);
    const next = installed('next/dist/bin/next');
    execFileSync(process.execPath, [next, 'build'], { cwd, env, stdio: 'pipe' });
    return { ...(await serveWithNode([next, 'start', '-H', '127.0.0.1'], cwd)), path: '/' };
  },

  async 'heavy single-page app (Swagger UI)'() {
    const dir = writeFiles(copyOf(installed('swagger-ui-dist')), {
      'api.json': readFileSync(installed('swagger-stats/examples/spectest/petstore3.json')),
      'swagger-initializer.js': `onload = () => SwaggerUIBundle({ url: 'api.json', dom_id: '#swagger-ui', validatorUrl: null,
        presets: [SwaggerUIBundle.presets.apis, SwaggerUIStandalonePreset], layout: 'StandaloneLayout' });`,
    });
    return { ...(await serveFolder(dir)), path: '/' };
  },

  async 'image-heavy (Start Bootstrap Agency)'() {
    const dir = copyOf(installed('startbootstrap-agency/dist'));
    // Its fonts and scripts on other hosts go, so that the benchmark talks only to loopback.
    const page = readFileSync(join(dir, 'index.html'), 'utf8').replace(
      /<(script src|link href)="https:.*/g,
      '',
    );
    return { ...(await serveFolder(writeFiles(dir, { 'index.html': page }))), path: '/' };
  },

  async 'docs (VitePress)'() {
    const cwd = writeFiles(join(installSitePackages(), 'docs-site'), {
      '.vitepress/config.mjs':
        'export default { ignoreDeadLinks: true, markdown: { html: false } }',
      'index.md': readFileSync(packagePath('docs/compare.md')),
    });
    execFileSync(process.execPath, [installed('vitepress/bin/vitepress.js'), 'build'], { cwd });
    return { ...(await serveFolder(join(cwd, '.vitepress/dist'))), path: '/' };
  },

  async 'polling dashboard (swagger-stats)'() {
    const server = await serveWithNode(['-e', DASHBOARD_SERVER], installSitePackages());
    return { ...server, path: '/swagger-stats/' };
  },
};

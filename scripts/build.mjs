// Builds dist/: the package, the scripts that run inside pages, and the JSON Schemas.
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { z } from 'zod';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
chmodSync('dist/cli/main.js', 0o755);

await build({
  entryPoints: readdirSync('src', { recursive: true })
    .filter((file) => /\.bundle\.tsx?$/.test(file))
    .map((file) => join('src', file)),
  entryNames: '[name]',
  outdir: 'dist/bundles',
  bundle: true,
  minify: true,
  format: 'iife',
});

const { publishedSchemas } = await import('../dist/published-schemas.js');
mkdirSync('dist/schemas');
for (const [name, schema] of Object.entries(publishedSchemas)) {
  const json = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  writeFileSync(`dist/schemas/${name}.schema.json`, `${JSON.stringify(json, null, 2)}\n`);
}

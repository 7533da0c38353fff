import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../support/folders.ts';

/** A folder with a `claude` that notes how it was called, then prints `output`. */
export function standInClaude(output, exitCode = 0) {
  const bin = folderWith({
    claude: `#!${process.execPath}
      const fs = require('node:fs');
      const call = { args: process.argv.slice(2), files: fs.readdirSync('.'), prompt: fs.readFileSync(0, 'utf8') };
      fs.writeFileSync(__dirname + '/call.json', JSON.stringify(call));
      console.log(${JSON.stringify(output)});
      process.exitCode = ${exitCode};`,
  });
  chmodSync(join(bin, 'claude'), 0o755);
  const file = join(bin, 'call.json');
  return { bin, call: () => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : null) };
}

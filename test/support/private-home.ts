// Each test file gets its own locks and caches, and leaves the user's alone.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const home = mkdtempSync(join(tmpdir(), 'cwv-home-'));
process.env.CWV_HARNESS_HOME = home;
afterAll(() => rmSync(home, { recursive: true, force: true }));

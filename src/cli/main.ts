#!/usr/bin/env node
import { buildProgram } from './program.ts';

// `cwv-harness ... | head` closes our output early, which is no fault.
process.stdout.on('error', () => {});

await buildProgram().parseAsync();

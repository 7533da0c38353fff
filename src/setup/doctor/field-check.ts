import { fieldChecks } from '../../field/checks.ts';
import { type Check, skipped } from './check.ts';

export const fieldCheck: Check = {
  name: 'field data',
  async run({ project, ...context }) {
    return project ? fieldChecks(project, context) : [skipped('a valid config')];
  },
};

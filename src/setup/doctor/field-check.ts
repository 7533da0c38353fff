import { fieldChecks } from '../../field/checks.ts';
import { type Check, skipped } from './check.ts';

const STATUSES = { ok: 'ok', warn: 'warning', fail: 'failed', skipped: 'skipped' } as const;

export const fieldCheck: Check = {
  name: 'field data',
  async run({ project, ...context }) {
    if (!project) return [skipped('a valid config')];
    return (await fieldChecks(project, context)).map(({ name, status, detail, nextStep }) => ({
      name: name.replace(/^[A-Z](?=[a-z]{2})/, (letter) => letter.toLowerCase()),
      status: STATUSES[status],
      message: detail,
      nextStep,
    }));
  },
};

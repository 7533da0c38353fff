import type { z } from 'zod';
import { usageError } from './errors.ts';

/** A command's options with their defaults, or an error that names each one at fault. */
export function checked<Schema extends z.ZodType>(
  schema: Schema,
  options: unknown,
  command: string,
): z.output<Schema> {
  const result = schema.safeParse(options);
  if (result.success) return result.data;
  const causes = result.error.issues.map(({ path, message }) =>
    [...path, `${message}.`].join(': '),
  );
  throw usageError('BAD_OPTION', causes.join('\n'), `See \`cwv-harness ${command} --help\`.`);
}

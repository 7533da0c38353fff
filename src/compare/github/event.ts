// The little that we take from the event behind a workflow run: numbers and hashes. Branch names
// and titles are anybody's to choose, so they are never read.
import { z } from 'zod';
import { messageOf, usageError } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';

const hash = z.string().regex(/^[0-9a-f]{40,64}$/);
const end = z.object({ sha: hash });

const eventSchema = z.object({
  pull_request: z.object({ number: z.int(), base: end, head: end }).optional(),
  merge_group: z.object({ base_sha: hash }).optional(),
});

export type WorkflowEvent = z.infer<typeof eventSchema>;

/** Empty outside GitHub Actions. */
export async function readEvent(): Promise<WorkflowEvent> {
  const file = process.env.GITHUB_EVENT_PATH;
  if (!file) return {};
  try {
    return eventSchema.parse(JSON.parse(await readText(file)));
  } catch (error) {
    const message = `${file} is not a GitHub event: ${messageOf(error)}`;
    throw usageError('BAD_GITHUB_EVENT', message, 'Leave GITHUB_EVENT_PATH as the runner set it.');
  }
}

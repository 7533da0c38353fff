import { type Defer, withCleanup } from './cleanup.ts';

export type { Defer };

/** As `withCleanup`, for what must outlive the work: clean-ups wait for `close`, unless it throws. */
export async function holding<T extends object>(
  work: (defer: Defer) => Promise<T>,
): Promise<T & { close(): Promise<void> }> {
  const deferred: (() => unknown)[] = [];
  const close = () => withCleanup(async (defer) => deferred.splice(0).forEach(defer));
  try {
    return { ...(await work((cleanUp) => deferred.push(cleanUp))), close };
  } catch (error) {
    await close();
    throw error;
  }
}

export type Defer = (cleanUp: () => unknown) => void;

/** Runs `work`, then all that it deferred, last first, even when the work or a clean-up throws. */
export async function withCleanup<T>(work: (defer: Defer) => Promise<T>): Promise<T> {
  const deferred: (() => unknown)[] = [];
  const unwind = async (): Promise<void> => {
    const cleanUp = deferred.pop();
    if (!cleanUp) return;
    try {
      await cleanUp();
    } finally {
      await unwind();
    }
  };
  return work((cleanUp) => deferred.push(cleanUp)).finally(unwind);
}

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

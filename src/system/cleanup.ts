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

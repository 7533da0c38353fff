import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const GROWTH_ALLOWED_BYTES = 15e6;

let collect: (() => void) | undefined;
let bytesAfterLast = 0;

/**
 * Call between loads. Left alone, V8 lets the heap grow to four times what is in use, and then
 * pauses to collect it at a time of its own choosing, which would stall the shaped link.
 */
export function collectGarbageIfDue(): void {
  if (bytesHeld() < bytesAfterLast + GROWTH_ALLOWED_BYTES) return;
  if (!collect) setFlagsFromString('--expose-gc');
  collect ??= runInNewContext('gc') as () => void;
  collect();
  bytesAfterLast = bytesHeld();
}

/** Screenshots are buffers, which lie outside the heap. */
function bytesHeld(): number {
  const { used_heap_size: heap, external_memory: buffers } = getHeapStatistics();
  return heap + buffers;
}

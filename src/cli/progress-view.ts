import { formatDuration } from '../report/format.ts';
import { inert, inertLine } from '../report/terminal-text.ts';
import type { Progress } from '../system/context.ts';

const CLEAR_LINE = '\r\x1b[2K';
/** In a log, a line for every round would bury the answer. */
const PLAIN_STATUS_EVERY_MS = 5000;

/** One live line on a terminal; plain lines anywhere else. */
export function progressView(stream: NodeJS.WriteStream) {
  const isLive = stream.isTTY && process.env.TERM !== 'dumb';
  let lastStatusAt = -Infinity;
  const clear = () => isLive && stream.write(CLEAR_LINE);

  function show(progress: Progress): void {
    clear();
    if (progress.kind === 'note') {
      stream.write(`${inert(progress.message)}\n`);
      return;
    }
    const { message, secondsLeft } = progress;
    const timeLeft = secondsLeft ? `, at most ${formatDuration(secondsLeft)} left` : '';
    const line = inertLine(message + timeLeft);
    if (isLive) {
      stream.write(line.slice(0, (stream.columns || 80) - 1));
    } else if (performance.now() - lastStatusAt >= PLAIN_STATUS_EVERY_MS) {
      lastStatusAt = performance.now();
      stream.write(`${line}\n`);
    }
  }
  return { show, end: clear };
}

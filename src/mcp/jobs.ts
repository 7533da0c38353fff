// Work that outlives the call that asked for it. One job runs at a time, builds included: the
// shaped link lives in this process, so even light work beside a measurement would bend it.
import { randomUUID } from 'node:crypto';
import { type Brief, linesOfMessage } from '../report/briefs/brief.ts';
import { formatDuration } from '../report/format.ts';
import type { Progress, RunContext } from '../system/context.ts';
import { toProblem, usageError } from '../system/errors.ts';

const MOST_QUEUED = 50;
const MOST_REMEMBERED = 200;

type Work = (context: Pick<RunContext, 'signal' | 'onProgress'>) => Promise<Brief>;

export class Job {
  readonly id: string;
  /** Never rejects: an error is an answer too. */
  readonly ended: Promise<void>;
  readonly listeners = new Set<(message: string) => void>();
  answer?: Brief;
  #progress = 'Starting.';
  #startedAt?: number;
  #end = () => {};
  readonly #stop = new AbortController();
  readonly #work: Work;
  #fault?: unknown;

  constructor(tool: string, work: Work) {
    this.id = `${tool}-${randomUUID().slice(0, 6)}`;
    this.#work = work;
    this.ended = new Promise((resolve) => {
      this.#end = resolve;
    });
  }

  async run(): Promise<void> {
    if (this.answer) return;
    this.#startedAt = performance.now();
    const { signal } = this.#stop;
    const answer = await this.#work({ signal, onProgress: this.#hear }).catch(errorBrief);
    this.#finish(signal.aborted ? this.#stoppedBrief() : answer);
  }

  /** With a `fault`, the job ends in that error. */
  cancel(fault?: unknown): void {
    if (this.answer || this.#stop.signal.aborted) return;
    this.#fault = fault;
    this.#stop.abort();
    if (this.#startedAt === undefined) this.#finish(this.#stoppedBrief());
  }

  /** The answer, or where the job stands. Progress never shows a measured value. */
  brief(): Brief {
    if (this.answer) return this.answer;
    const waiting = { job: this.id, nextStep: `Call wait with job "${this.id}".` };
    if (this.#startedAt === undefined) {
      const summary = 'It starts after the jobs before it, on the files as they are then.';
      return { verdict: 'queued', summary, ...waiting };
    }
    const elapsed = formatDuration((performance.now() - this.#startedAt) / 1000);
    const doing = this.#stop.signal.aborted ? 'Stopping.' : this.#progress;
    return { verdict: 'running', summary: `After ${elapsed}: ${doing}`, ...waiting };
  }

  readonly #hear = (progress: Progress): void => {
    const seconds = progress.kind === 'status' && progress.secondsLeft;
    this.#progress =
      progress.message + (seconds ? `, at most ${formatDuration(seconds)} left` : '');
    for (const listener of this.listeners) listener(this.#progress);
  };

  #stoppedBrief(): Brief {
    if (this.#fault) return errorBrief(this.#fault);
    return {
      verdict: 'cancelled',
      summary: 'There is no verdict. A comparison or trial that had begun to sample still counts.',
      nextStep: 'Start it again when you need the answer.',
    };
  }

  #finish(answer: Brief): void {
    this.answer = answer;
    this.#end();
  }
}

export class Jobs {
  readonly #all = new Map<string, Job>();
  #tail = Promise.resolve();
  readonly #idleTimer: NodeJS.Timeout;

  /** `rest` is called, in its turn, once no job has run for `afterMs`. */
  constructor({ afterMs, rest }: { afterMs: number; rest: () => Promise<void> }) {
    this.#idleTimer = setTimeout(() => {
      if (this.#open().length === 0) this.#tail = this.#tail.then(rest).catch(console.error);
    }, afterMs).unref();
  }

  start(tool: string, work: Work): Job {
    if (this.#open().length >= MOST_QUEUED) {
      const message = `${MOST_QUEUED} jobs are waiting already.`;
      throw usageError('TOO_MANY_JOBS', message, 'Wait for them, or cancel some.');
    }
    const job = new Job(tool, work);
    this.#all.set(job.id, job);
    const finished = [...this.#all.values()].filter(({ answer }) => answer);
    for (const { id } of finished.slice(0, -MOST_REMEMBERED)) this.#all.delete(id);
    this.#tail = this.#tail.then(() => job.run()).then(() => void this.#idleTimer.refresh());
    return job;
  }

  /** Without an id: the job that is running, or else the latest. */
  find(id?: string): Job {
    const job = id ? this.#all.get(id) : (this.#open()[0] ?? [...this.#all.values()].at(-1));
    if (job) return job;
    throw usageError(
      'NO_SUCH_JOB',
      `There is no job${id ? ` "${id}"` : ''}. Jobs end with the server that ran them.`,
      'Start the work again. `cwv-harness result` shows the last comparison.',
    );
  }

  failRunning(fault: unknown): void {
    this.#open()[0]?.cancel(fault);
  }

  /** Cancels every job, and resolves once the running one has cleaned up. */
  stop(): Promise<void> {
    for (const job of this.#open()) job.cancel();
    return this.#tail;
  }

  #open(): Job[] {
    return [...this.#all.values()].filter(({ answer }) => !answer);
  }
}

/** A message may quote a page or a build's log, so only the code goes in the summary. */
export function errorBrief(error: unknown): Brief {
  const { code, message, nextStep } = toProblem(error);
  return {
    verdict: 'error',
    summary: code,
    findings: linesOfMessage(message),
    nextStep:
      code === 'UNEXPECTED'
        ? 'Run the same command in a shell with --verbose to see where this happened.'
        : nextStep,
  };
}

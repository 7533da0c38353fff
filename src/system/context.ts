export type Progress =
  /** Worth keeping on screen: a step has begun, or there is something the user should know. */
  | { kind: 'note'; message: string }
  /** Where the work stands. Each replaces the one before. */
  | { kind: 'status'; message: string; secondsLeft?: number };

/** What every workflow takes from its caller, be that the command line, MCP or a program. */
export interface RunContext {
  /** Relative paths and the config file are found from here. */
  cwd: string;
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

export function runContext(given: Partial<RunContext> = {}): RunContext {
  return {
    cwd: given.cwd ?? process.cwd(),
    signal: given.signal ?? new AbortController().signal,
    onProgress: given.onProgress ?? (() => {}),
  };
}

/** A fault as data: a stable code for programs, and a cause and a next step for whoever reads it. */
export interface Problem {
  code: string;
  message: string;
  nextStep: string;
}

/** Every fault that we expect. Anything else that is thrown is a bug of ours. */
export class HarnessError extends Error implements Problem {
  override readonly name = 'HarnessError';
  readonly code: string;
  readonly nextStep: string;

  constructor(
    /** `usage`: the request or config is wrong. `cannot-measure`: it is right, but cannot be done. */
    readonly kind: 'usage' | 'cannot-measure',
    problem: Problem,
  ) {
    super(problem.message);
    this.code = problem.code;
    this.nextStep = problem.nextStep;
  }
}

export function usageError(code: string, message: string, nextStep: string): HarnessError {
  return new HarnessError('usage', { code, message, nextStep });
}

export function cannotMeasure(code: string, message: string, nextStep: string): HarnessError {
  return new HarnessError('cannot-measure', { code, message, nextStep });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toProblem(error: unknown): Problem {
  if (error instanceof HarnessError) {
    return { code: error.code, message: error.message, nextStep: error.nextStep };
  }
  return {
    code: 'UNEXPECTED',
    message: messageOf(error),
    nextStep: 'Run again with --verbose to see where this happened.',
  };
}

export function problemText({ code, message, nextStep }: Problem): string {
  return `Error ${code}: ${message}\n${nextStep}`;
}

// What `init`, `doctor` and `servers` find.

export interface ServerStatus {
  side: 'baseline' | 'candidate';
  state: 'running' | 'out of date' | 'not answering' | 'stopped';
  label?: string;
  /** The app's own address, which any browser can open. */
  url?: string;
  /** The address that is measured. Only our browser trusts its certificate. */
  edgeUrl?: string;
  commit?: string;
  dir?: string;
  logFile?: string;
  pid?: number;
}

export interface Finding {
  /** The check that found it, or the part of it, such as `page /pricing`. */
  name: string;
  status: 'ok' | 'warning' | 'failed' | 'skipped';
  message: string;
  nextStep?: string;
}

export interface DoctorResult {
  schemaVersion: 1;
  ok: boolean;
  checks: Finding[];
}

export interface FileChange {
  path: string;
  action: 'created' | 'updated' | 'replaced' | 'kept';
}

export interface InitResult {
  schemaVersion: 1;
  framework: string | null;
  frameworkTitle: string;
  packageManager: string;
  /** What was written, or would have been where a config was kept. */
  config: {
    baseline?: string;
    pages: string[];
    build: { command?: string };
    serve: { command?: string; static?: string };
  };
  files: FileChange[];
  /** Which pages may be explored, and which are kept for verdicts. */
  split?: { measured: string[]; heldOut: string[] };
  notes: string[];
  /** What only the user can fill in. */
  todo: string[];
}

import type { Config } from 'lighthouse';
import Trace from 'lighthouse/core/gather/gatherers/trace.js';

/**
 * Chromium has renamed a field of its frame events. Without the old name this Lighthouse cannot read
 * a trace, and loses its audits of blocking requests, the LCP element and layout shifts.
 */
class TraceWithOldNames extends Trace {
  override getArtifact() {
    const trace = super.getArtifact();
    for (const { args } of trace.traceEvents) {
      if (args && 'frame_reporter' in args) {
        Object.assign(args, { chrome_frame_reporter: args.frame_reporter });
      }
    }
    return trace;
  }
}

export const CONFIG: Config = {
  extends: 'lighthouse:default',
  artifacts: [{ id: 'Trace', gatherer: TraceWithOldNames }],
};

import { type Failure, type Sample, WARM_UP_ROUND } from '../../sampling/sample.ts';
import type { PairedValues } from '../../verdict/metric.ts';
import { type Statistic, statisticFor, WALL_TIME } from '../../verdict/variants/metric.ts';

/** `unit` counts the independent pieces of evidence, from 0. Repeats of a case share one. */
export type LabSample = Sample<{ unit: number }>;

interface Column {
  isRun: Uint8Array;
  failure?: Failure;
  values: Map<string, Float64Array>;
}

/** The numbers of one trial, at eight bytes each. The samples themselves stay on disk. */
export class Readings {
  runs = 0;
  readonly #columns = new Map<string, Column>();
  readonly #units: Int32Array;
  readonly #metrics: string[];

  constructor(rounds: number, metrics: Iterable<string>) {
    this.#units = new Int32Array(rounds + 1);
    this.#metrics = [...metrics];
  }

  add({ side, round, metrics, failure, detail }: LabSample): void {
    const column = this.#column(side);
    this.runs++;
    this.#units[round] = detail?.unit ?? 0;
    column.isRun[round] = 1;
    column.failure ??= failure;
    for (const [metric, values] of column.values) values[round] = metrics[metric] ?? Number.NaN;
  }

  has(side: string, round: number): boolean {
    return this.#column(side).isRun[round] === 1;
  }

  runsOf(side: string): number {
    return this.#column(side).isRun.reduce((count, isRun) => count + isRun, 0);
  }

  failureOf(side: string): Failure | undefined {
    return this.#column(side).failure;
  }

  /** Whether every round up to `rounds` ran and worked. */
  isComplete(side: string, rounds: number): boolean {
    return this.#counted(side, WALL_TIME, rounds).every((value) => !Number.isNaN(value));
  }

  statisticOf(metric: string, sides: readonly string[], rounds: number): Statistic {
    if (metric === WALL_TIME) return 'typical';
    return statisticFor(sides.flatMap((side) => [...this.#counted(side, metric, rounds)]));
  }

  /** One value for each unit: the mean of its repeats. NaN where a run gave none. */
  byUnit(side: string, metric: string, rounds: number): number[] {
    const sums: number[] = [];
    const counts: number[] = [];
    this.#counted(side, metric, rounds).forEach((value, index) => {
      const unit = this.#units[index + 1] ?? 0;
      sums[unit] = (sums[unit] ?? 0) + value;
      counts[unit] = (counts[unit] ?? 0) + 1;
    });
    return sums.map((sum, unit) => sum / (counts[unit] ?? 1));
  }

  paired(baseline: string, candidate: string, metric: string, rounds: number): PairedValues {
    const theirs = this.byUnit(baseline, metric, rounds);
    return this.byUnit(candidate, metric, rounds).map((value, unit) => ({
      baseline: theirs[unit] ?? null,
      candidate: value,
    }));
  }

  #counted(side: string, metric: string, rounds: number): Float64Array {
    const values = this.#column(side).values.get(metric) ?? new Float64Array();
    return values.subarray(WARM_UP_ROUND + 1, rounds + 1);
  }

  #column(side: string): Column {
    const size = this.#units.length;
    const column = this.#columns.get(side) ?? {
      isRun: new Uint8Array(size),
      values: new Map(this.#metrics.map((name) => [name, new Float64Array(size).fill(Number.NaN)])),
    };
    this.#columns.set(side, column);
    return column;
  }
}

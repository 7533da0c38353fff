// One direction of a network, as a model with no sockets and no clock of its own. It computes when
// each packet would have arrived, so a timer that fires late delays nothing that follows.

const SEGMENT_BYTES = 1460;
/** RFC 6928: a new connection may send ten segments before it hears back. */
const INITIAL_WINDOW_BYTES = 10 * SEGMENT_BYTES;

/** Gets bytes as they arrive, and null for the end of the stream. */
export type Receiver = (data: Buffer | null) => void;

/** One connection's share of the pipe. */
export class Flow {
  readonly waiting: { data: Buffer | null; since: number }[] = [];
  waitingBytes = 0;
  private readonly unacknowledged: { bytes: number; ackAt: number }[] = [];
  private room = INITIAL_WINDOW_BYTES;
  private roomSince = 0;

  constructor(readonly receive: Receiver) {}

  /** When the next segment may leave: it must have been written, and TCP's window must be open. */
  readyAt(): number {
    const next = this.waiting[0];
    if (!next) return Infinity;
    while (this.room <= 0) {
      const { bytes, ackAt } = this.unacknowledged.shift() ?? { bytes: SEGMENT_BYTES, ackAt: 0 };
      // Slow start: each acknowledged byte frees its own place and adds another.
      this.room += 2 * bytes;
      this.roomSince = ackAt;
    }
    return Math.max(next.since, this.roomSince);
  }

  takeSegment(): Buffer | null {
    const next = this.waiting[0];
    const segment = next?.data?.subarray(0, SEGMENT_BYTES) ?? null;
    if (next?.data && next.data.length > SEGMENT_BYTES)
      next.data = next.data.subarray(SEGMENT_BYTES);
    else this.waiting.shift();
    this.waitingBytes -= segment?.length ?? 0;
    return segment;
  }

  expectAck(bytes: number, ackAt: number): void {
    this.room -= bytes;
    this.unacknowledged.push({ bytes, ackAt });
  }
}

export class Pipe {
  deliveredBytes = 0;
  /** Flows with something to send, in the order in which they get their turn. */
  private readonly senders = new Set<Flow>();
  private readonly travelling: { flow: Flow; data: Buffer | null; arrivesAt: number }[] = [];
  private freeAt = 0;

  constructor(
    private readonly rttMs: number,
    private readonly bytesPerMs: number,
  ) {}

  write(flow: Flow, data: Buffer | null, now: number): void {
    flow.waiting.push({ data, since: now });
    flow.waitingBytes += data?.length ?? 0;
    this.senders.add(flow);
  }

  /** A connection that was reset stops using bandwidth at once. */
  drop(flow: Flow): void {
    this.senders.delete(flow);
  }

  /** Delivers what has arrived by `now`. Returns when the next packet will, or Infinity. */
  advance(now: number): number {
    let nextDeparture = this.nextDeparture();
    for (; nextDeparture <= now; nextDeparture = this.nextDeparture()) this.send(nextDeparture);

    const firstLate = this.travelling.findIndex(({ arrivesAt }) => arrivesAt > now);
    for (const { flow, data } of this.travelling.splice(0, firstLate < 0 ? Infinity : firstLate)) {
      this.deliveredBytes += data?.length ?? 0;
      flow.receive(data);
    }
    return this.travelling[0]?.arrivesAt ?? nextDeparture + this.rttMs / 2;
  }

  private nextDeparture(): number {
    let earliest = Infinity;
    for (const flow of this.senders) earliest = Math.min(earliest, flow.readyAt());
    return Math.max(earliest, this.freeAt);
  }

  /** Sends one segment of the first flow that is ready, which then goes to the back of the line. */
  private send(at: number): void {
    for (const flow of this.senders) {
      if (flow.readyAt() > at) continue;
      const data = flow.takeSegment();
      const bytes = data?.length ?? 0;
      // As in a token bucket, a packet's size delays those behind it. So a small request and its
      // answer take just the stated round trip.
      this.freeAt = at + bytes / this.bytesPerMs;
      flow.expectAck(bytes, at + this.rttMs);
      this.travelling.push({ flow, data, arrivesAt: at + this.rttMs / 2 });
      this.senders.delete(flow);
      if (flow.waiting.length > 0) this.senders.add(flow);
      return;
    }
  }
}

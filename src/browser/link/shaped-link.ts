// A proxy that gives one browser context a slow network. It only moves bytes, so TLS, HTTP/2,
// streams and workers are all covered, and a slow server is as slow as it really is.
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Throttling } from '../../config/viewports.ts';
import { listenOnLoopback } from '../../system/listen.ts';
import { Flow, Pipe } from './pipe.ts';
import { CONNECTED, readDestination, UNREACHABLE } from './socks.ts';

/** Past this, we stop reading from the sender, as a full router queue would make it wait. */
const MAX_WAITING_BYTES = 128 * 1024;
/** While data streams, packets go out in batches, so that the browser is not woken for each. */
const BATCH_MS = 4;
/** Timers count whole milliseconds and fire late. Unless we lean early, each round trip is too long. */
const TIMER_LAG_MS = 1;

export interface ShapedLink {
  proxyUrl: string;
  /** All that has reached the browser, headers and TLS included. */
  bytesReceived(): number;
  /** Why a server could not be reached. The browser only learns that the proxy failed. */
  connectError(): string | undefined;
  close(): Promise<void>;
}

export async function openShapedLink({ rttMs, downKbps, upKbps }: Throttling): Promise<ShapedLink> {
  const down = openDirection(rttMs, downKbps);
  const up = openDirection(rttMs, upKbps);
  let connectError: string | undefined;

  async function serve(client: Socket): Promise<void> {
    const { host, port } = await readDestination(client);
    const handshake = sleep(rttMs);
    // Chromium resolves these names itself, but with a proxy it leaves that to us.
    const name = host.endsWith('.localhost') ? 'localhost' : host;
    const server = connect({ host: name, port, ...SOCKET_OPTIONS, ...ANY_ADDRESS_FAMILY });
    client.once('close', () => server.destroy());
    try {
      await once(server, 'connect');
    } catch (error) {
      connectError ??= `${(error as NodeJS.ErrnoException).code} at ${host}:${port}`;
      client.end(UNREACHABLE);
      return;
    }
    server.on('error', () => client.destroy());
    await handshake;
    client.write(CONNECTED);
    up.carry(client, server);
    down.carry(server, client);
  }

  const proxy = createServer(SOCKET_OPTIONS, (client) => {
    client.on('error', () => client.destroy());
    serve(client).catch(() => client.destroy());
  });
  const listening = await listenOnLoopback(proxy);
  return {
    proxyUrl: `socks5://127.0.0.1:${listening.port}`,
    bytesReceived: () => down.pipe.deliveredBytes,
    connectError: () => connectError,
    close: listening.close,
  };
}

const SOCKET_OPTIONS = { allowHalfOpen: true, noDelay: true };
// Node gives up on an address after 250 ms, which is too soon for a server far away.
const ANY_ADDRESS_FAMILY = { autoSelectFamily: true, autoSelectFamilyAttemptTimeout: 1000 };

function openDirection(rttMs: number, kbps: number | null) {
  const pipe = new Pipe(rttMs, kbps === null ? Infinity : (kbps * 128) / 1000);
  const corked = new Set<Socket>();
  let timer: NodeJS.Timeout | undefined;

  function advance(): void {
    const nextArrival = pipe.advance(performance.now() + TIMER_LAG_MS);
    const leastWait = corked.size > 0 ? BATCH_MS : 0;
    for (const socket of corked) socket.uncork();
    corked.clear();
    clearTimeout(timer);
    if (nextArrival === Infinity) return;
    timer = setTimeout(advance, Math.max(leastWait, Math.floor(nextArrival - performance.now())));
  }

  function carry(from: Socket, to: Socket): void {
    const regulate = () => {
      if (flow.waitingBytes > MAX_WAITING_BYTES || to.writableLength > MAX_WAITING_BYTES) {
        from.pause();
      } else {
        from.resume();
      }
    };
    const flow = new Flow((data) => {
      if (!to.writable) return;
      if (!data) return void to.end();
      if (!corked.has(to)) to.cork();
      corked.add(to);
      to.write(data);
      regulate();
    });
    const write = (data: Buffer | null) => {
      if (to.destroyed) return;
      pipe.write(flow, data, performance.now());
      advance();
      regulate();
    };
    from.on('data', write).once('end', () => write(null));
    to.on('drain', regulate).once('close', () => pipe.drop(flow));
    from.resume();
  }
  return { pipe, carry };
}

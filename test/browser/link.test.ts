import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Flow, Pipe } from '../../src/browser/link/pipe.ts';
import { openShapedLink } from '../../src/browser/link/shaped-link.ts';
import { listenOnLoopback } from '../../src/system/listen.ts';

/** When each of these transfers, all started at 0, has arrived. Timers fire `lateMs` late. */
function arrivals(sizes, { rttMs = 150, bytesPerMs = 200, lateMs = 0 } = {}) {
  const pipe = new Pipe(rttMs, bytesPerMs);
  let now = 0;
  const times = [];
  sizes.forEach((size, index) => {
    const flow = new Flow(() => {
      times[index] = now;
    });
    pipe.write(flow, Buffer.alloc(size), 0);
  });
  while (now < Infinity) now = pipe.advance(now) + lateMs;
  return times;
}

describe('the model', () => {
  test('a small answer takes half a round trip', () => {
    expect(arrivals([1000])).toEqual([75]);
  });

  test('slow start: an answer past ten segments waits for a round trip, and the window doubles', () => {
    const onFastLink = (size) => arrivals([size], { bytesPerMs: Infinity })[0];
    expect([14_600, 14_601, 43_800, 43_801].map(onFastLink)).toEqual([75, 225, 225, 375]);
  });

  test('once the window is open, more bytes cost their time on the wire', () => {
    expect(arrivals([292_000])[0] - arrivals([146_000])[0]).toBeCloseTo(730, 5);
  });

  test('connections share the bandwidth evenly', () => {
    const [first, second] = arrivals([146_000, 146_000]);
    const packetMs = 1460 / 200;
    const idleMs = 150 - 20 * packetMs; // Both first windows are sent just before the first ack.
    expect(first).toBeCloseTo(75 + idleMs + 198 * packetMs, 5);
    expect(second).toBeCloseTo(75 + idleMs + 199 * packetMs, 5);
  });

  test('late timers do not add up', () => {
    expect(arrivals([500_000], { lateMs: 20 })[0] - arrivals([500_000])[0]).toBeLessThanOrEqual(20);
  });
});

describe('the proxy', () => {
  async function through(port, throttling) {
    const link = await openShapedLink(throttling);
    onTestFinished(link.close);
    const client = connect({
      host: '127.0.0.1',
      port: new URL(link.proxyUrl).port,
      allowHalfOpen: true,
    });
    client.write(Buffer.from([5, 1, 0]));
    await once(client, 'data');
    client.write(Buffer.from([5, 1, 0, 3, 9, ...Buffer.from('localhost'), port >> 8, port & 255]));
    const [[, status]] = await once(client, 'data');
    return { link, client, status };
  }

  test('carries bytes unchanged both ways, and passes on the end of each stream', async () => {
    const echo = await listenOnLoopback(
      createServer({ allowHalfOpen: true }, (socket) => socket.pipe(socket)),
    );
    onTestFinished(echo.close);
    const { client, link } = await through(echo.port, {
      rttMs: 4,
      downKbps: 200_000,
      upKbps: null,
    });
    const sent = randomBytes(3_000_000);
    client.end(sent);
    const hash = (bytes) => createHash('sha1').update(bytes).digest('hex');
    expect(hash(await buffer(client))).toBe(hash(sent));
    expect(link.bytesReceived()).toBe(sent.length);
  });

  test('keeps the reason that a server could not be reached', async () => {
    const closed = await listenOnLoopback(createServer());
    await closed.close();
    const { status, link } = await through(closed.port, { rttMs: 0, downKbps: null, upKbps: null });
    expect(status).not.toBe(0);
    expect(link.connectError()).toBe(`ECONNREFUSED at localhost:${closed.port}`);
  });
});

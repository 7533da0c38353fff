import { createHash, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:http2';
import { request as requestOverTls } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { brotliDecompressSync, createBrotliDecompress, gunzipSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startEdge } from '../../src/sites/hosting/edge.ts';
import { edgeCertificate } from '../../src/sites/hosting/edge-certificate.ts';
import { listenOnLoopback } from '../../src/system/listen.ts';

const { pem: ca } = await edgeCertificate();

async function edgeBefore(handler) {
  const server = createServer(handler);
  const app = await listenOnLoopback(server);
  const edge = await startEdge(`http://127.0.0.1:${app.port}`);
  const session = connect(edge.url, { ca });
  onTestFinished(() => Promise.all([session.destroy(), edge.close(), app.close()]));
  async function ask(path, headers = {}, body = undefined) {
    const stream = session.request({ ':path': path, 'accept-encoding': 'gzip, br', ...headers });
    if (body) stream.end(body);
    return { headers: (await once(stream, 'response'))[0], stream };
  }
  return { server, app, edge, session, ask };
}

test('text is compressed over HTTP/2, and what the app compressed passes as it is', async () => {
  const text = 'const a = 1;'.repeat(1000);
  const { ask, session, edge } = await edgeBefore((request, response) => {
    response.setHeader('content-type', 'text/javascript');
    if (request.url === '/plain') return response.end(text);
    response.setHeader('content-encoding', 'gzip').end(gzipSync(text));
  });
  expect(String(brotliDecompressSync(await buffer((await ask('/plain')).stream)))).toBe(text);
  expect(String(gunzipSync(await buffer((await ask('/zipped')).stream)))).toBe(text);
  const key = new X509Certificate(session.socket.getPeerCertificate().raw).publicKey;
  const hash = createHash('sha256').update(key.export({ type: 'spki', format: 'der' }));
  expect(edge.trustedKey).toBe(hash.digest('base64'));
});

test('early hints and the start of a streamed page arrive before its end is written', async () => {
  let page = null;
  const { session } = await edgeBefore((_, response) => {
    response.writeEarlyHints({ link: '</a.css>; rel=preload; as=style' });
    page = response.setHeader('content-type', 'text/html');
    page.write('shell');
  });
  const stream = session.request({ ':path': '/', 'accept-encoding': 'br' });
  expect((await once(stream, 'headers'))[0]).toMatchObject({
    ':status': 103,
    link: expect.stringContaining('a.css'),
  });
  const text = stream.pipe(createBrotliDecompress())[Symbol.asyncIterator]();
  expect(String((await text.next()).value)).toBe('shell');
  page.end('content');
  expect(String((await text.next()).value)).toBe('content');
});

test('bodies, cookies and redirects pass, and the app sees the address that the browser used', async () => {
  const { ask, edge } = await edgeBefore(async (request, response) => {
    response.writeHead(302, {
      location: `http://localhost:${request.socket.localPort}/next?a=1`,
      'set-cookie': ['a=1; Domain=localhost; Path=/', 'b=2'],
    });
    response.end(JSON.stringify({ ...request.headers, body: String(await buffer(request)) }));
  });
  const { headers, stream } = await ask('/', { ':method': 'POST', cookie: ['x=1', 'y=2'] }, 'form');
  expect(headers).toMatchObject({
    location: `${edge.url}/next?a=1`,
    'set-cookie': ['a=1; Path=/', 'b=2'],
  });
  expect(JSON.parse(await buffer(stream))).toMatchObject({
    host: new URL(edge.url).host,
    'x-forwarded-proto': 'https',
    cookie: 'x=1; y=2',
    body: 'form',
  });
});

test.each(['before', 'text/html', 'image/png'])(
  'a dropped connection (%s) reaches the browser as a failure',
  async (type) => {
    const { session } = await edgeBefore((request, response) => {
      if (type === 'before') return request.socket.destroy();
      response
        .setHeader('content-type', type)
        .write('half', () => setTimeout(() => request.socket.destroy(), 20));
    });
    const stream = session.request({ ':path': '/', 'accept-encoding': 'br' }).resume();
    await new Promise((resolve) => stream.on('error', () => {}).on('close', resolve));
    expect(stream.rstCode).not.toBe(0);
  },
);

test('a stylesheet goes before an image that was ready first, but a stuck one does not hold it', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const sheets = [];
  const { ask } = await edgeBefore((request, response) =>
    request.url === '/image' ? response.end('image') : sheets.push(response),
  );
  const arrived = [];
  const load = (dest, priority) =>
    ask(`/${dest}`, { 'sec-fetch-dest': dest, priority }).then(({ stream }) => {
      stream.resume();
      arrived.push(dest);
    });
  const untilHeld = async (count) => {
    while (vi.getTimerCount() === 0 || sheets.length < count) await setImmediate();
  };

  const both = Promise.all([load('style', 'u=0'), load('image', 'u=2, i')]);
  await untilHeld(1);
  sheets[0].end('style');
  await both;
  expect(arrived).toEqual(['style', 'image']);

  load('style', 'u=0').catch(() => {});
  const image = load('image', 'i');
  await untilHeld(2);
  vi.advanceTimersByTime(50);
  await image;
  expect(arrived).toEqual(['style', 'image', 'image']);
});

test('a WebSocket is passed both ways', async () => {
  const { server, edge } = await edgeBefore(() => {});
  server.on('upgrade', (_, socket) => {
    socket.write(
      'HTTP/1.1 101 Switching Protocols\r\nconnection: Upgrade\r\nupgrade: websocket\r\n\r\n',
    );
    socket.pipe(socket);
  });
  const headers = { connection: 'Upgrade', upgrade: 'websocket' };
  const [, socket] = await once(requestOverTls(edge.url, { ca, headers }).end(), 'upgrade');
  socket.write('ping');
  expect(String(await once(socket, 'data'))).toBe('ping');
  socket.destroy();
});

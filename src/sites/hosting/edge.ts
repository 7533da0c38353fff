// A front that does what a host's does and a local server's often does not: HTTP/2 and compression.
import { createHash } from 'node:crypto';
import {
  Agent,
  type IncomingMessage,
  type OutgoingHttpHeaders,
  request as requestApp,
} from 'node:http';
import { createSecureServer, type Http2ServerRequest, type Http2ServerResponse } from 'node:http2';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { urlToHttpOptions } from 'node:url';
import { listenOnLoopback } from '../../system/listen.ts';
import {
  compressionCache,
  compressor,
  type Encoding,
  encodingFor,
  MAX_COMPRESSED_BYTES,
} from './compression.ts';
import { edgeCertificate } from './edge-certificate.ts';
import { headersInward, headersOutward } from './edge-headers.ts';
import { queueByUrgency } from './edge-priority.ts';
import type { Served } from './static-server.ts';

/** In megabytes. At Node's default of 10, a page with many large images has its streams refused. */
const SESSION_MEMORY = 1000;

export async function startEdge(
  appOrigin: string,
  port = 0,
): Promise<Served & { trustedKey: string }> {
  const app = new URL(appOrigin);
  const { pem, keyHash } = await edgeCertificate();
  const agent = new Agent({ keepAlive: true });
  const compressed = compressionCache();
  const server = createSecureServer({
    key: pem,
    cert: pem,
    allowHTTP1: true,
    maxSessionMemory: SESSION_MEMORY,
    noDelay: true,
  });
  const listening = await listenOnLoopback(server, port);
  const edge = new URL(`https://127.0.0.1:${listening.port}`);

  function ask(
    request: Http2ServerRequest,
    response: Http2ServerResponse,
  ): Promise<IncomingMessage> {
    const { method, url: path } = request;
    const isRepeatable = method === 'GET' || method === 'HEAD';
    return new Promise((resolve, reject) => {
      const asking = requestApp(
        app,
        { agent, method, path, headers: headersInward(request.headers) },
        resolve,
      );
      let isOver = false;
      asking.once('response', () => {
        isOver = true;
      });
      response.once('close', () => {
        isOver = true;
        asking.destroy();
      });
      asking.on('information', ({ statusCode, headers: { link } }) => {
        if (statusCode === 103 && link) request.stream?.additionalHeaders({ ':status': 103, link });
      });
      // The app may close an idle connection just as we use it again. A browser would ask anew.
      asking.on('error', (error) =>
        !isOver && isRepeatable && asking.reusedSocket
          ? resolve(ask(request, response))
          : reject(error),
      );
      if (isRepeatable) asking.end();
      else request.pipe(asking);
    });
  }

  async function relay(request: Http2ServerRequest, response: Http2ServerResponse): Promise<void> {
    const itsTurn = queueByUrgency(request, response);
    const answer = await ask(request, response);
    // A pipeline would end the stream cleanly, and half a page would pass for a whole one.
    answer.once('error', () => drop(request));
    await itsTurn();
    const begin = (headers: OutgoingHttpHeaders) =>
      response.writeHead(answer.statusCode ?? 502, headers);
    const outward = headersOutward(answer.headers, edge, app);
    const encoding = encodingToAdd(request, answer);
    if (!encoding) {
      begin(outward);
      return pipeline(answer, response);
    }
    const { 'content-length': length, ...kept } = outward;
    const headers = {
      ...kept,
      'content-encoding': encoding,
      vary: [kept.vary ?? [], 'Accept-Encoding'].flat().join(', '),
    };
    // HTML is used as it arrives, so it is never held back, even when its length is known.
    if (
      Number(length) <= MAX_COMPRESSED_BYTES &&
      !answer.headers['content-type']?.includes('html')
    ) {
      const content = await buffer(answer);
      const version = createHash('sha1').update(content).digest('hex');
      const body = await compressed(version, encoding, async () => content);
      begin({ ...headers, 'content-length': body.length });
      return void response.end(body);
    }
    begin(headers);
    return pipeline(answer, compressor(encoding, { streaming: true }), response);
  }

  server.on('request', (request, response) => relay(request, response).catch(() => drop(request)));
  server.on('upgrade', (request: IncomingMessage, socket: Duplex, head: Buffer) =>
    tunnel(request, socket, head, app),
  );
  return {
    url: edge.origin,
    trustedKey: keyHash,
    close: () => listening.close().then(() => agent.destroy()),
  };
}

function encodingToAdd(
  request: Http2ServerRequest,
  { statusCode, headers }: IncomingMessage,
): Encoding | null {
  const hasWholeBody = request.method !== 'HEAD' && ![204, 205, 206, 304].includes(statusCode ?? 0);
  const isOffLimits =
    headers['content-encoding'] || headers['cache-control']?.includes('no-transform');
  if (!hasWholeBody || isOffLimits || headers['content-length'] === '0') return null;
  return encodingFor(request.headers, headers['content-type']);
}

/** When the app drops a connection, the browser must see a failure too, and not a page of ours. */
function drop(request: Http2ServerRequest): void {
  if (request.stream) request.stream.destroy(new Error('The app dropped the connection.'));
  else request.socket.destroy();
}

/** Browsers open a WebSocket over HTTP/1.1 unless the server offers otherwise. */
function tunnel(request: IncomingMessage, browser: Duplex, head: Buffer, app: URL): void {
  const headers = {
    ...headersInward(request.headers),
    connection: 'Upgrade',
    upgrade: request.headers.upgrade,
  };
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  const socket = connect({
    host: String(urlToHttpOptions(app).hostname),
    port: Number(app.port),
    noDelay: true,
  });
  socket.write(
    [`${request.method} ${request.url} HTTP/1.1`, ...lines, '', ''].join('\r\n'),
    'latin1',
  );
  socket.write(head);
  pipeline(browser, socket, browser).catch(() => {});
}

// As much of SOCKS5 (RFC 1928) as Chromium speaks: no authentication, and CONNECT by host name.
import { once } from 'node:events';
import type { Socket } from 'node:net';

const VERSION = 5;
const NO_AUTHENTICATION = 0;
const CONNECT = 1;
const HOST_NAME = 3;

const reply = (status: number) => Buffer.from([VERSION, status, 0, 1, 0, 0, 0, 0, 0, 0]);
export const CONNECTED = reply(0);
export const UNREACHABLE = reply(4);

/** Greets a client and returns where it wants to go. Answer with `CONNECTED` or `UNREACHABLE`. */
export async function readDestination(client: Socket): Promise<{ host: string; port: number }> {
  const [, methodCount = 0] = await readBytes(client, 2);
  await readBytes(client, methodCount);
  client.write(Buffer.from([VERSION, NO_AUTHENTICATION]));

  const [version, command, , addressType, nameLength = 0] = await readBytes(client, 5);
  if (version !== VERSION || command !== CONNECT || addressType !== HOST_NAME) {
    throw new Error('Not a SOCKS5 request to connect to a host name.');
  }
  const address = await readBytes(client, nameLength + 2);
  return {
    host: address.toString('latin1', 0, nameLength),
    port: address.readUInt16BE(nameLength),
  };
}

async function readBytes(socket: Socket, count: number): Promise<Buffer> {
  for (;;) {
    const bytes: Buffer | null = socket.read(count);
    if (bytes) return bytes;
    await once(socket, 'readable');
  }
}

import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import getPort, { clearLockedPorts } from 'get-port';
import { SIDES, type SideName } from '../../config/sides.ts';
import type { Defer } from '../../system/cleanup.ts';
import { cannotMeasure, usageError } from '../../system/errors.ts';
import { tryLease } from '../../system/leases.ts';
import { stateDir } from '../../system/paths.ts';

/** A Conductor workspace owns this many ports, from `CONDUCTOR_PORT` up. */
const CONDUCTOR_PORTS = 10;
/** From 1024 up, those that Chromium refuses to connect to. */
const UNSAFE_PORTS = [
  1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061, 6000, 6566, 6665, 6666, 6667, 6668, 6669,
  6679, 6697, 10080,
];

/** Below those that the system hands out, which any socket could take before our server binds. */
const QUIET_PORTS = [20_000, 32_000] as const;

const pinOf = (role: SideName) => `CWV_${role.toUpperCase()}_PORT`;

function portIn(variable: string): number | null {
  const text = process.env[variable]?.trim();
  if (!text) return null;
  if (/^\d+$/.test(text) && Number(text) >= 1024 && Number(text) <= 65_535) return Number(text);
  throw usageError('BAD_PORT', `${variable} is "${text}".`, 'Set it to a port from 1024 to 65535.');
}

/** The ports that the environment asks for. Throws if it makes no sense. */
export function portWishes(): { pins: number[]; base: number | null } {
  const pins = SIDES.map((role) => portIn(pinOf(role))).filter((port) => port !== null);
  if (pins.length === 1 || (pins.length === 2 && pins[0] === pins[1])) {
    const both = SIDES.map(pinOf).join(' and ');
    throw usageError('BAD_PORT', `${both} need two different ports.`, 'Set both, or neither.');
  }
  const unsafe = pins.find((port) => UNSAFE_PORTS.includes(port));
  if (unsafe) throw usageError('BAD_PORT', `Browsers refuse port ${unsafe}.`, 'Pin another port.');
  return { pins, base: pins.length > 0 ? null : portIn('CONDUCTOR_PORT') };
}

/** A side's two ports. `earlier` are those it had before a restart. */
export async function reservePorts(
  role: SideName,
  defer: Defer,
  earlier: number[] = [],
): Promise<[number, number]> {
  const { pins, base } = portWishes();
  const offset = SIDES.indexOf(role);
  const pin = pins[offset];
  if (pin && !(await reserve(pin, defer))) {
    throw cannotMeasure(
      'PORT_IN_USE',
      `Port ${pin}, which ${pinOf(role)} pins, is in use.`,
      'Stop what is using it, or pin another port.',
    );
  }
  // The sides take alternate ports, so neither takes the other's first choice.
  const ofConductor = base
    ? Array.from({ length: CONDUCTOR_PORTS / 2 }, (_, index) => base + offset + 2 * index)
    : [];
  const wished = [...earlier, ...ofConductor].filter(
    (port) => port <= 65_535 && !UNSAFE_PORTS.includes(port),
  );
  const next = async (): Promise<number> => {
    for (const port of wished) if (await reserve(port, defer)) return port;
    for (;;) {
      const port = randomInt(...QUIET_PORTS);
      if (!pins.includes(port) && (await reserve(port, defer))) return port;
    }
  };
  return [pin ?? (await next()), await next()];
}

/** A server binds its port some time after we pick it. Until then, only the lease keeps other runs off. */
function lease(port: number, defer: Defer): boolean {
  const release = tryLease(join(stateDir('ports'), String(port)));
  if (release) defer(release);
  return release !== null;
}

async function reserve(port: number, defer: Defer): Promise<boolean> {
  // get-port holds back for a while the ports that it has handed out, even once they are free.
  clearLockedPorts();
  return (await getPort({ port })) === port && lease(port, defer);
}

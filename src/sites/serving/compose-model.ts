// Rewrites a Compose project, as `docker compose config` prints it, so that it shares nothing with
// the other side or with the user's own containers.
import type { ComposeSettings } from '../../config/site-settings.ts';
import { usageError } from '../../system/errors.ts';

interface Service {
  image?: string;
  build?: { tags?: string[] };
  container_name?: string;
  network_mode?: string;
  networks?: Record<string, { aliases?: string[] } | null>;
  ports?: unknown[];
  pull_policy?: string;
}

type Resources = Record<string, { name?: string; external?: boolean }>;

export interface ComposeModel {
  name: string;
  services: Record<string, Service>;
  volumes?: Resources;
  networks?: Resources;
}

export function isolated(
  given: ComposeModel,
  name: string,
  settings: ComposeSettings,
): ComposeModel {
  const model = { ...structuredClone(given), name };
  const services = Object.entries(model.services);
  const web = model.services[settings.service];
  if (!web) {
    throw usageError(
      'BAD_COMPOSE_FILE',
      `The Compose file has no service "${settings.service}".`,
      `Set "serve.compose.service" to one of: ${Object.keys(model.services).join(', ')}.`,
    );
  }

  // Under one tag, the side that built last would supply the image of both.
  const ownImage = (service: string) => `${name}-${service.toLowerCase()}`;
  const builders = services.filter(([, { build }]) => build);
  const renamed = new Map(
    builders.map(([id, { image }]) => [untagged(image ?? `${given.name}-${id}`), ownImage(id)]),
  );
  for (const [id, service] of services) {
    if (service.network_mode === 'host') {
      throw usageError(
        'BAD_COMPOSE_FILE',
        `The service "${id}" uses the host's network, where the two sides would clash.`,
        'Remove its network_mode, in a second file under "serve.compose.files" if need be.',
      );
    }
    const image = service.build ? ownImage(id) : renamed.get(untagged(service.image ?? ''));
    if (image) Object.assign(service, { image, pull_policy: service.build ? undefined : 'never' });
    delete service.build?.tags;
    keepAsAlias(service);
    delete service.ports;
  }
  const published = { PORT: settings.port, PORT2: settings.port2 };
  web.ports = Object.entries(published)
    .filter(([, inner]) => inner)
    .map(([variable, inner]) => `127.0.0.1:\${${variable}:-0}:${inner}`);

  // A volume that kept its name would be the user's own, and `down --volumes` would delete it.
  for (const resource of [model.volumes, model.networks].flatMap((all) =>
    Object.values(all ?? {}),
  )) {
    if (!resource.external) delete resource.name;
  }
  return model;
}

const untagged = (image: string) => image.replace(/:latest$/, '');

/** A container's name is unique on the machine, but other services may still call it by that name. */
function keepAsAlias(service: Service): void {
  const { container_name: alias, networks = {} } = service;
  if (!alias) return;
  for (const [network, settings] of Object.entries(networks)) {
    networks[network] = { ...settings, aliases: [...(settings?.aliases ?? []), alias] };
  }
  delete service.container_name;
}

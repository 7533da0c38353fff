import { type Config, configSchema, type UserConfig } from './schema.ts';

export interface Project {
  /** The folder of the config file, or the working folder when there is none. */
  root: string;
  configFile: string | null;
  config: Config;
}

/** `given` is a config file's path, or a config itself. */
export async function loadProject(cwd: string, given?: string | UserConfig): Promise<Project> {
  return { root: cwd, configFile: null, config: configSchema.parse(given ?? {}) };
}

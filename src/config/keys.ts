// Every key that a config can hold, read off the schema, for error messages and the reference page.
import { z } from 'zod';
import { configSchema } from './schema.ts';

export type KeySchema = z.core.JSONSchema.JSONSchema;

export interface ConfigKey {
  /** `*` stands for an index, or for a name of the user's choosing. */
  path: string[];
  schema: KeySchema;
  required: boolean;
}

export function configKeys(): ConfigKey[] {
  return keysUnder(z.toJSONSchema(configSchema, { io: 'input', unrepresentable: 'any' }), []);
}

function keysUnder(schema: unknown, parent: string[]): ConfigKey[] {
  if (typeof schema !== 'object' || schema === null) return [];
  const { properties, required, items, additionalProperties, anyOf, oneOf } = schema as KeySchema;
  const named = Object.entries(properties ?? {}).flatMap(([name, child]) => {
    const path = [...parent, name];
    const key = { path, schema: child as KeySchema, required: required?.includes(name) ?? false };
    return [key, ...keysUnder(child, path)];
  });
  return [
    ...named,
    ...[items, additionalProperties].flatMap((child) => keysUnder(child, [...parent, '*'])),
    ...(anyOf ?? oneOf ?? []).flatMap((choice) => keysUnder(choice, parent)),
  ];
}

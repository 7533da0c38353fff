// The text of docs/config.md.
import { type ConfigKey, configKeys, type KeySchema } from '../src/config/keys.ts';

const INTRODUCTION = `<!-- biome-ignore-all format: made from the schema by \`npx jiti scripts/config-docs.ts\`; do not edit -->

# Config

A config is optional, and \`cwv-harness init\` writes one. Commands use the nearest \`cwv.config.json\` or
\`cwv.config.ts\` (also \`.mts\`, \`.js\`, \`.mjs\`) from the working folder up to the top of the repository,
or the file given with \`--config\`. Paths in it start from its folder.

\`\`\`json
{
  "$schema": "./node_modules/cwv-harness/dist/schemas/config.schema.json",
  "baseline": "main",
  "pages": ["/", "/pricing"],
  "build": { "command": "npm run build" },
  "serve": { "command": "next start --port {port}" },
  "budgets": { "lcp": 2500 }
}
\`\`\`

A key whose type is "function" needs the TypeScript form:

\`\`\`ts
import { defineConfig } from 'cwv-harness';

export default defineConfig({ pages: ['/'], serve: { static: 'dist' } });
\`\`\`

The file is UTF-8, of at most 1 MiB. JSON may have comments and trailing commas. An unknown or repeated
key is an error (exit 2), which names the spelling or place that was probably meant.

In the tables, \`*\` stands for an item of a list, or for a name that you choose.`;

const code = (value: unknown) => `\`${JSON.stringify(value)}\``;

function typeOf(schema: KeySchema): string {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return [...new Set(choices.map(typeOf))].join(' or ');
  if (schema.const !== undefined) return code(schema.const);
  if (schema.enum) return schema.enum.map(code).join(' or ');
  if (schema.type === 'array') return `list of ${typeOf(schema.items ?? {})}`;
  if (schema.propertyNames && typeof schema.additionalProperties === 'object') {
    const names = schema.propertyNames.enum?.map((name) => `\`${name}\``).join(', ') ?? 'name';
    return `map from ${names} to ${typeOf(schema.additionalProperties)}`;
  }
  const { minimum, maximum } = schema;
  const isBounded = minimum !== undefined && maximum < Number.MAX_SAFE_INTEGER;
  return (
    [schema.type ?? 'function'].flat().join(' or ') +
    (isBounded ? `, ${minimum} to ${maximum}` : '')
  );
}

function rowOf({ path, schema, required }: ConfigKey): string {
  const hasDefault =
    schema.default !== undefined && !/^(\{\}|\[\])$/.test(JSON.stringify(schema.default));
  const usual = required ? 'required' : hasDefault ? code(schema.default) : '';
  const cells = [`\`${path.join('.')}\``, typeOf(schema), usual, schema.description ?? ''];
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
}

function tableOf(keys: ConfigKey[]): string {
  return [
    '| Key | Type | Default | Meaning |',
    '|---|---|---|---|',
    ...new Set(keys.map(rowOf)),
  ].join('\n');
}

export function configReference(): string {
  const keys = configKeys();
  const groups = keys.filter(({ path, schema }) => path.length === 1 && schema.properties);
  const isIn = ({ path }: ConfigKey, group: ConfigKey) => path[0] === group.path[0];
  const general = keys.filter((key) => !groups.some((group) => isIn(key, group)));
  const sections = groups.flatMap((group) => {
    const members = keys.filter((key) => key !== group && isIn(key, group));
    return [`## \`${group.path[0]}\``, group.schema.description, tableOf(members)];
  });
  return `${[INTRODUCTION, '## General', tableOf(general), ...sections].filter(Boolean).join('\n\n')}\n`;
}

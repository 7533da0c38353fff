// The part of the config that says how a side is built and served.
import { z } from 'zod';

const text = z.string().trim().min(1);
const port = z.int().min(1).max(65_535);
const innerPath = text.refine(
  (path) => !/^([/\\]|[a-z]:)/i.test(path),
  'Give a relative path: each side has its own copy of the files.',
);

const buildSchema = z.strictObject({
  command: text.optional().describe('Makes the production build. Leave it out if there is none.'),
  installCommand: z
    .union([text, z.literal(false), z.null()])
    .default(null)
    .describe(
      'Installs dependencies. `null` picks npm, yarn, pnpm or bun from the lockfile; `false` installs nothing.',
    ),
  ignoredFiles: z
    .array(innerPath)
    .default([])
    .describe('Git-ignored files that both sides need, besides env files, which they always get.'),
  timeoutMs: z
    .int()
    .min(100)
    .max(86_400_000)
    .default(1_800_000)
    .describe('How long one install, build, prepare or smoke command may take.'),
});

const composeSchema = z.strictObject({
  files: z
    .array(innerPath)
    .default([])
    .describe('Compose files, in order. With none, Docker Compose finds its usual ones.'),
  service: text.describe('The service that answers page requests.'),
  port: port.describe('The port it listens on, inside its container.'),
  port2: port.optional().describe('Another of its ports, to publish as `$PORT2`.'),
  setup: z
    .array(z.union([text, z.strictObject({ service: text, command: text })]))
    .default([])
    .describe('Commands to run, each in a new container of the service, before it starts.'),
});

const serveSchema = z
  .strictObject({
    command: text
      .optional()
      .describe(
        'Starts the production server on `{port}` or `$PORT`. `{port2}` or `$PORT2` is a second free port.',
      ),
    static: innerPath.optional().describe('A folder to serve, compressed and with clean URLs.'),
    fallback: z
      .union([z.boolean(), innerPath])
      .default(false)
      .describe(
        'With `static`: answer pages that match no file with `index.html`, or with the file named.',
      ),
    compose: composeSchema.optional().describe('Runs each side as its own Docker Compose project.'),
    envFile: text.optional().describe('Variables for install, build, prepare, serve and smoke.'),
    env: z
      .record(z.string(), z.string())
      .default({})
      .describe('More variables for the same commands. They override `envFile`.'),
    prepare: text.optional().describe('Runs on each side after the build, before its server.'),
    readyPath: text.default('/').describe('The server is ready once this path answers.'),
    readyTimeoutMs: z
      .int()
      .min(100)
      .max(86_400_000)
      .default(240_000)
      .describe('How long a server may take to answer.'),
    edge: z
      .boolean()
      .default(true)
      .describe('Put HTTP/2 and compression in front of the sides that cwv-harness serves.'),
  })
  .refine(
    (serve) => [serve.command, serve.static, serve.compose].filter(Boolean).length <= 1,
    'Give only one of `command`, `static` and `compose`.',
  );

export type BuildSettings = z.output<typeof buildSchema>;
export type ServeSettings = z.output<typeof serveSchema>;
export type ComposeSettings = z.output<typeof composeSchema>;

export const siteSettings = {
  todo: z
    .array(z.string())
    .optional()
    .describe('What `init` left for you to fill in. `doctor` lists it until you delete it.'),
  baseline: text
    .optional()
    .describe(
      "The git ref whose merge base is the default baseline. Without it: the remote's default branch, `main` or `master`.",
    ),
  build: buildSchema.prefault({}).describe('How a git ref or the working tree is built.'),
  serve: serveSchema.prefault({}).describe('How a built side is served.'),
  smoke: z
    .strictObject({
      command: text.describe(
        "Runs in the candidate's copy after the servers are down. If it fails, so does the run.",
      ),
    })
    .optional()
    .describe('A check of your own on the candidate.'),
};

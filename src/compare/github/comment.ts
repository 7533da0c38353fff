// Keeps one comment on a pull request up to date.
import { createHash } from 'node:crypto';
import type { RunContext } from '../../system/context.ts';
import { HarnessError, usageError } from '../../system/errors.ts';
import { type Api, githubApi } from './api.ts';
import { readEvent } from './event.ts';

/** GitHub refuses more than 65,536 characters. It does not document that, so we have a second size. */
const BODY_BYTES = { usual: 60_000, brief: 15_000 };

export interface CommentRequest {
  render: (maxBytes: number) => string;
  /** Each title has a comment of its own. */
  title?: string;
  pullRequest?: number;
}

export interface CommentOutcome {
  status: 'created' | 'updated' | 'no pull request' | 'failed';
  message: string;
}

interface Comment {
  id: number;
  body?: string;
  html_url: string;
  user: { login: string; type: string } | null;
}

/** Trouble with GitHub is an outcome and not an error, because it must not hide the verdict. */
export async function updateComment(
  { render, title = 'cwv-harness', pullRequest }: CommentRequest,
  context: RunContext,
): Promise<CommentOutcome> {
  const { api, repository } = connect(context);
  const number = pullRequest ?? (await readEvent()).pull_request?.number;
  if (number === undefined) {
    return { status: 'no pull request', message: 'No comment: this run has no pull request.' };
  }
  const key = createHash('sha256').update(title).digest('hex').slice(0, 12);
  const marker = `<!-- cwv-harness ${key} -->`;
  const issues = `/repos/${repository}/issues`;

  async function write(method: string, path: string): Promise<Comment | null> {
    const send = (maxBytes: number) =>
      api.request<Comment | null>(method, path, { body: `${marker}\n\n${render(maxBytes)}` });
    return send(BODY_BYTES.usual).catch(on('GITHUB_INVALID', () => send(BODY_BYTES.brief)));
  }

  try {
    const own = await findOwn(api, `${issues}/${number}/comments`, marker);
    // Somebody may delete it between our two requests.
    const updated =
      own &&
      (await write('PATCH', `${issues}/comments/${own.id}`).catch(
        on('GITHUB_NOT_FOUND', () => null),
      ));
    if (updated) return { status: 'updated', message: `Updated the comment: ${updated.html_url}` };
    const created = await write('POST', `${issues}/${number}/comments`);
    return { status: 'created', message: `Commented: ${created?.html_url}` };
  } catch (error) {
    if (!(error instanceof HarnessError)) throw error;
    return { status: 'failed', message: `No comment: ${error.message} ${error.nextStep}` };
  }
}

function on<Instead>(code: string, instead: () => Instead) {
  return (error: unknown) => {
    if (error instanceof HarnessError && error.code === code) return instead();
    throw error;
  };
}

function connect(context: RunContext): { api: Api; repository: string } {
  const {
    GITHUB_API_URL,
    GITHUB_REPOSITORY: repository = '',
    GITHUB_TOKEN,
    GH_TOKEN,
  } = process.env;
  const token = (GITHUB_TOKEN || GH_TOKEN)?.trim();
  const baseUrl = GITHUB_API_URL || 'https://api.github.com';
  if (token && /^[\w.-]+\/[\w.-]+$/.test(repository) && URL.canParse(baseUrl)) {
    return { api: githubApi(baseUrl, token, context), repository };
  }
  throw usageError(
    'NO_GITHUB_ACCESS',
    'A comment needs GITHUB_TOKEN, GITHUB_REPOSITORY as owner/name, and any GITHUB_API_URL as an address.',
    'In GitHub Actions, set GITHUB_TOKEN to `github.token` in the `env` of the step.',
  );
}

/** Anybody can paste our marker, and a token that may write can edit their comments too. */
async function findOwn(api: Api, path: string, marker: string): Promise<Comment | null> {
  let login: Promise<string | undefined> | undefined;
  for await (const comment of api.list<Comment>(path)) {
    if (!comment.body?.startsWith(marker) || !comment.user) continue;
    if (comment.user.type === 'Bot') return comment;
    // Only a person's token has a user; a workflow's is refused.
    login ??= api.request<{ login: string }>('GET', '/user').then(
      (user) => user.login,
      on('GITHUB_READ_ONLY', () => undefined),
    );
    if (comment.user.login === (await login)) return comment;
  }
  return null;
}

// Every way in which a load can fail, in words.
import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Failure } from '../sampling/sample.ts';
import { messageOf } from '../system/errors.ts';
import type { Masker } from '../system/secrets.ts';
import { otherPage } from './addresses.ts';
import type { PageState } from './in-page/messages.ts';
import type { LoggedRequest } from './network-log.ts';
import { LARGEST_RESPONSE_BYTES } from './response-limit.ts';
import { pathOf } from './settling.ts';

const SIGN_IN_PATH = /(^|[/_.-])(log[_-]?in|sign[_-]?in|sso|auth|authorize|oauth2?)($|[/_.-])/i;
const CONNECTION_LOST =
  /ERR_(CONNECTION_|EMPTY_RESPONSE|INCOMPLETE_CHUNKED|CONTENT_LENGTH|SOCKS|HTTP2_)/;
const LOOK_AT_IT = 'Open the page in a browser, and read the log of its server.';

const failure = (code: string, message: string, nextStep = LOOK_AT_IT): Failure => ({
  code,
  message,
  nextStep,
});

export const pageCrashed = () => failure('PAGE_CRASHED', 'The page crashed the browser tab.');

export const pageHung = () =>
  failure('PAGE_HUNG', 'The page stopped responding.', 'Look for a script that never ends.');

export function timedOut(request: LoggedRequest | undefined, afterMs: number): Failure {
  const what = !request || request.isPage ? "The page's HTML" : pathOf(request);
  return failure(
    'LOAD_TIMEOUT',
    `${what} had not finished loading after ${Math.round(afterMs / 1000)} s.`,
    'Find what holds it up. If the page is just that slow, raise `loadTimeoutMs` in the config.',
  );
}

export function tooLarge(request: LoggedRequest): Failure {
  return failure(
    'RESPONSE_TOO_LARGE',
    `${pathOf(request)} is over the limit of ${LARGEST_RESPONSE_BYTES / 1e6} MB for a part of a page.`,
    'Make it smaller, or leave it out with `block` in the config.',
  );
}

export function requestDropped(request: LoggedRequest): Failure {
  const why = request.error ?? `status ${request.status}`;
  return failure('REQUEST_DROPPED', `${pathOf(request)} failed to load (${why}).`);
}

/** A resource that the server failed to deliver. The load would seem quicker without it. */
export function wasDropped({ isPage, error, status }: LoggedRequest): boolean {
  return !isPage && (CONNECTION_LOST.test(error ?? '') || (status ?? 0) >= 500);
}

export function documentFailure(page: LoggedRequest, connectError?: string): Failure | undefined {
  const { status, error = '' } = page;
  if (status === 404 || status === 410) {
    return failure(
      'PAGE_NOT_FOUND',
      `The server answered ${status} for ${pathOf(page)}.`,
      "Check the page's path.",
    );
  }
  if (status === 401 || status === 403 || error.includes('AUTH_CREDENTIALS')) {
    return failure(
      'ACCESS_DENIED',
      `The server answered ${status ?? 401} for ${pathOf(page)}.`,
      'Give `headers`, `basicAuth` or `signIn` in the config.',
    );
  }
  if (status !== null && status >= 400) {
    return failure('HTTP_ERROR', `The server answered ${status} for ${pathOf(page)}.`);
  }
  if (error.includes('ERR_CERT_')) {
    const isUntrusted = error.includes('AUTHORITY_INVALID');
    return failure(
      'BAD_CERTIFICATE',
      `The certificate is ${isUntrusted ? 'self-signed or from an unknown authority' : 'not valid'} (${error}).`,
      'If you trust this server, add --ignore-https-errors, or `ignoreHttpsErrors` in the config.',
    );
  }
  if (error.includes('ERR_SOCKS')) {
    const nextStep = 'Start the server, or correct the address.';
    return failure('SERVER_UNREACHABLE', `Nothing answered (${connectError}).`, nextStep);
  }
  if (error.includes('ERR_UNSAFE_PORT')) {
    const nextStep = 'Serve the site on another port.';
    return failure('SERVER_UNREACHABLE', `Chromium refuses this port (${error}).`, nextStep);
  }
  if (error) return failure('LOAD_FAILED', `The page did not load (${error}).`);
}

/** A page that loaded without an error, but is not what was asked for. */
export function stateFailure(askedUrl: string, state: PageState): Failure | undefined {
  if (!state.hasContent)
    return failure(
      'BLANK_PAGE',
      'The page is blank.',
      'Open it in a browser and read its console.',
    );
  const landed = otherPage(askedUrl, state.url);
  const namesSignIn = (url: string) => SIGN_IN_PATH.test(url.replace(/\?.*/, ''));
  if (landed && (state.asksForPassword || namesSignIn(landed)) && !namesSignIn(askedUrl)) {
    return failure(
      'SIGN_IN_PAGE',
      `The page redirected to ${new URL(state.url).pathname}, which looks like a sign-in page.`,
      'Give `signIn` or `storageState` in the config; or, to measure the sign-in page, name it as the page.',
    );
  }
}

/** The user's own code threw. */
export function stepFailed(error: unknown, filePath?: string, annotation?: string): Failure {
  const text = stripVTControlCharacters(messageOf(error));
  const [headline, ...log] = text.split('\n').map((line) => line.trim());
  const awaited = log.find((line) => line.startsWith('- waiting for'))?.slice(2);
  const stack = error instanceof Error ? (error.stack ?? '') : '';
  const line = filePath && stack.split(basename(filePath))[1]?.match(/^:(\d+)/)?.[1];
  return {
    code: 'STEP_FAILED',
    message: [headline, awaited && `(${awaited})`].filter(Boolean).join(' '),
    nextStep: 'Look at the screenshot, then mend the page or the scenario.',
    ...(annotation && { annotation }),
    ...(line && { source: `${filePath}:${line}` }),
  };
}

/** A failure fit to be stored: it can quote the page, and what a scenario typed. */
export function maskedFailure({ message, annotation, ...rest }: Failure, mask: Masker): Failure {
  return {
    ...rest,
    message: mask(message).slice(0, 500),
    ...(annotation && { annotation: mask(annotation) }),
  };
}

import { maskAddresses } from '../system/address-secrets.ts';
import { usageError } from '../system/errors.ts';

const ANY_ORIGIN = 'http://site.invalid';

/** A page as typed (`pricing`, `/pricing/`, `/a b?x=1`) to the path that is requested. */
export function pagePath(typed: string): string {
  const text = typed.trim();
  if (/^[a-z][a-z\d+.-]*:\/\//i.test(text)) {
    throw usageError(
      'BAD_PAGE',
      `The page "${maskAddresses(text)}" is a whole address, but the same page must load from both sides.`,
      'Give only its path, such as /pricing.',
    );
  }
  const url = new URL(`/${text.replace(/^[/\\]+/, '')}`, ANY_ORIGIN);
  return url.pathname + url.search + url.hash;
}

// Bundlers put a hash of a file's content into its name, so the same file has two names.

/** Vite and esbuild write eight characters, which may hold a dash; the others, a longer run. */
const HASH_IN_NAME = /[-._~]([\w-]{8}|[a-zA-Z\d]{6,64})(?=\.|$)/g;
/** Turbopack's thirteen characters can hold any separator. webpack's `1234-0f8a7b6c` is not one. */
const TURBOPACK_NAME = /^(?!\d+[-.][\da-f]+$)(turbopack-)?\d[a-z\d_~.-]{12}$/;
const WHOLE_NAME = /^[\w~.-]{8,}$/;
const WORDS =
  /^(?:[-_.~]|[A-Z]?[a-z]{3,}(?![a-z])|[a-z]{1,2}(?![^-_.])|\d{1,4}(?:x\d{1,4}|w|x)?(?![^-_.]))+$/;

const looksRandom = (text: string) => /[A-Z\d]/.test(text) && !WORDS.test(text);

function partsOf(url: string) {
  const { origin, pathname, searchParams } =
    URL.parse(url, 'path://site') ?? new URL('path://site');
  // Image optimisers, such as those of Next.js and Astro, name their source in the query.
  const source = searchParams.get('url') ?? searchParams.get('href') ?? '';
  const path = /\.\w+$/.test(source) ? `${pathname}/${source}` : pathname;
  const folders = path.split('/').filter(Boolean);
  const [, stem = '', extension = ''] = (folders.pop() ?? '').match(/^(.*?)(\.\w{1,5})?$/) ?? [];
  const unhashed = stem.replace(HASH_IN_NAME, (all, hash) => (looksRandom(hash) ? '' : all));
  const isAllHash = TURBOPACK_NAME.test(stem) || (WHOLE_NAME.test(stem) && looksRandom(unhashed));
  return { origin, folders, stem, unhashed, extension, isAllHash };
}

/** `/assets/hero-B4x_k9Qz.png?v=2` is `hero.png`. A name that is all hash stays as it is. */
export function fileName(url: string): string {
  if (!/^(\/|https?:)/.test(url)) return url;
  const { origin, stem, unhashed, extension, isAllHash } = partsOf(url);
  const name = (isAllHash ? stem : unhashed) + extension;
  return url.startsWith('/') ? name || '/' : `${origin.replace(/^https?:\/\//, '')}/…/${name}`;
}

/** Ever looser spellings of an address. The last is the same for all files of a kind in a folder. */
export function spellingsOf(url: string): string[] {
  const { origin, folders, stem, unhashed, extension, isAllHash } = partsOf(url);
  const folder = folders.map((each) => (each.length >= 7 && looksRandom(each) ? '*' : each));
  const path = `${folder.join('/')}/${unhashed}${extension}`;
  const anyHash = isAllHash ? `${folder.join('/')}/*${extension}` : path;
  return [url, `${origin}/${folders.join('/')}/${stem}${extension}`, origin + path, path, anyHash];
}

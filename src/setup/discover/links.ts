// Which links a crawl may follow. A link that acts when it is merely opened must never be one.
import { unescape as unescapeUrl } from 'node:querystring';
import { folderOf } from '../../browser/addresses.ts';
import { isSameSite } from '../../sites/published/site-files.ts';

const ACTING_WORDS = [
  '(log|sign) ?(out|off)|end session|delete|destroy|remove|erase|purge|trash|discard|revoke',
  'unsubscribe|deactivate|disable|disconnect|cancel|terminate|impersonate|unfollow|unpublish',
  '(up|down)vote|toggle|approve|reject|confirm|buy now|add to (cart|basket|bag|wishlist)',
  '(cart|basket) (add|clear|empty|change)|(clear|empty) (cart|basket|all)|close account',
  'abmelden|ausloggen|loschen|entfernen|deconnexion|deconnecter|supprimer|cerrar sesion|salir',
  'eliminar|borrar|sair|excluir|esci|elimina|uitloggen|verwijderen|wyloguj|usun',
];
const ACTS = new RegExp(
  `\\b(${ACTING_WORDS.join('|')})\\b|ログアウト|削除|退出|删除|выйти|выход|удалить`,
);
const FILE =
  /\.(pdf|zip|t?gz|xz|dmg|exe|png|jpe?g|gif|svg|webp|avif|ico|mp[34]|webm|mov|xml|rss|atom|json|txt|md|csv|css|m?js|woff2?|docx?|xlsx?|pptx?|ics)$/i;
const TRACKING = /^(utm_|(fb|g|ms)clid$)/;

/** Whether an address or a label speaks of signing out, deleting or the like. */
export function soundsLikeAction(text: string): boolean {
  const words = unescapeUrl(text)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[à-ž]/g, (letter) => letter.normalize('NFD').charAt(0))
    .replace(/[^\p{L}]+/gu, ' ');
  return ACTS.test(words);
}

/** The path that a scenario would give for an address; null if it is no page of this site. */
export function pathOn(siteUrl: string, address: string): string | null {
  const site = new URL(siteUrl);
  const url = URL.canParse(address, siteUrl) ? new URL(address, siteUrl) : null;
  if (!url || !isSameSite(site, url) || FILE.test(url.pathname)) return null;
  // As in `addressOn`: paths start from the site's folder, and its own query is added to each.
  const folder = folderOf(site);
  if (!`${url.pathname}/`.startsWith(`${folder}/`)) return null;
  for (const name of [...url.searchParams.keys()]) {
    if (TRACKING.test(name) || site.searchParams.has(name)) url.searchParams.delete(name);
  }
  const path = url.pathname === site.pathname ? '/' : url.pathname.slice(folder.length) || '/';
  return path + url.search + (/^#!?\/./.test(url.hash) ? url.hash : '');
}

/** The same for `/a`, `/a/`, `/a.html` and `/a/index.html`. */
export function pageKey(path: string): string {
  return path.replace(/(\/index)?(\.html?)?\/?(?=$|[?#])/, '') || '/';
}

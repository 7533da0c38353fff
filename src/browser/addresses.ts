/** A page's address on one side. The root page is the side's address exactly as it was given. */
export function addressOn(siteUrl: string, path: string): string {
  const site = new URL(siteUrl);
  site.username = '';
  site.password = '';
  if (path === '/') return site.href;
  const page = new URL(site.origin + folderOf(site) + path);
  for (const [name, value] of site.searchParams) page.searchParams.append(name, value);
  return page.href;
}

/** Where a load ended, if that is another page than was asked for, and not just another spelling. */
export function otherPage(askedUrl: string, landedUrl: string): string | undefined {
  const [asked, landed] = [askedUrl, landedUrl].map((url) => {
    const { hostname, pathname, hash } = new URL(url);
    const path = pathname.replace(/(\/index)?(\.html?)?\/?$/, '');
    return hostname.replace(/^www\./, '') + path + (/^#\/[a-z]/i.test(hash) ? hash : '');
  });
  return asked === landed ? undefined : landedUrl.replace(/\?.*/, '');
}

/** The path below which a side's pages lie, with no closing slash. */
export function folderOf({ pathname }: URL): string {
  return pathname.replace(/\/([^/]*\.html?)?$/, '');
}

/** What an ordinary Chrome of this version says of itself, in the user agent and client hints. */
export function ordinaryIdentity(browserVersion: string, mobile: boolean) {
  const [major = ''] = browserVersion.split('.');
  const system = mobile
    ? 'Linux; Android 10; K' // The same on every Android phone since Chrome 110.
    : 'Macintosh; Intel Mac OS X 10_15_7';
  const brandsAt = (version: string) =>
    ['Google Chrome', 'Chromium'].map((brand) => ({ brand, version }));
  return {
    userAgent: `Mozilla/5.0 (${system}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${major}.0.0.0 ${mobile ? 'Mobile ' : ''}Safari/537.36`,
    acceptLanguage: 'en-US,en',
    platform: mobile ? 'Linux armv81' : 'MacIntel',
    userAgentMetadata: {
      brands: brandsAt(major),
      fullVersionList: brandsAt(browserVersion),
      platform: mobile ? 'Android' : 'macOS',
      platformVersion: mobile ? '11.0.0' : '10.15.7',
      architecture: mobile ? '' : 'x86',
      model: mobile ? 'moto g power (2022)' : '',
      mobile,
    },
  };
}

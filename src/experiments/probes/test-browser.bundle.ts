// Runs first in the page's own world, and shows each sign by which scripts tell a test browser.
const signs = {
  webdriver: true,
  userAgent: `${navigator.userAgent.replace('Chrome/', 'HeadlessChrome/')} Chrome-Lighthouse`,
};
for (const [name, value] of Object.entries(signs)) {
  Object.defineProperty(Navigator.prototype, name, { get: () => value, configurable: true });
}

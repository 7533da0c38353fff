// Runs in the head, so that the first paint already has the reader's theme.
const root = document.documentElement;
// Each default keeps its own choice: a page that is dark by default opens dark until told otherwise.
const storageKey = `cwv-harness-theme-${root.dataset.theme}`;
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

const isDark = () =>
  root.dataset.theme === 'system' ? systemIsDark.matches : root.dataset.theme === 'dark';

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    // A preview in a sandboxed frame has no storage. The toggle still works.
  }
}

withStorage((storage) => {
  root.dataset.theme = storage.getItem(storageKey) ?? root.dataset.theme;
});

addEventListener('DOMContentLoaded', () => {
  const toggle = document.getElementById('theme-toggle');
  const showState = () => toggle?.setAttribute('aria-pressed', String(isDark()));
  toggle?.addEventListener('click', () => {
    const theme = isDark() ? 'light' : 'dark';
    root.dataset.theme = theme;
    withStorage((storage) => storage.setItem(storageKey, theme));
    showState();
  });
  systemIsDark.addEventListener('change', showState);
  showState();
});

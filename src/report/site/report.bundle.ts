// The filters, the links to tests, and the sliders of a comparison's report.
const tests = [...document.querySelectorAll<HTMLDetailsElement>('.test')];
const filters = document.querySelector('.filters');
const buttons = [...(filters?.querySelectorAll('button') ?? [])];
const search = filters?.querySelector('input');

/** A test must match one pressed button of each kind, and the text. */
function applyFilters(): void {
  const pressed = buttons.filter(({ ariaPressed }) => ariaPressed === 'true');
  const text = search?.value.trim().toLowerCase() ?? '';
  for (const test of tests) {
    const matches = (kind: string) => {
      const wanted = pressed.filter(({ name }) => name === kind);
      const own = test.dataset[kind]?.split(',');
      return wanted.length === 0 || wanted.some(({ value }) => own?.includes(value));
    };
    const name = test.querySelector('.name')?.textContent?.toLowerCase();
    test.hidden = !(matches('chips') && matches('viewport') && name?.includes(text));
  }
  const shown = tests.filter(({ hidden }) => !hidden).length;
  const status = shown < tests.length ? `${shown} of ${tests.length} shown` : '';
  filters?.querySelector('[role="status"]')?.replaceChildren(status);
}

function reveal(hash: string): void {
  const test = tests.find(({ id }) => `#${id}` === hash);
  if (!test) return;
  if (test.hidden) {
    for (const button of buttons) button.ariaPressed = 'false';
    if (search) search.value = '';
    applyFilters();
  }
  test.open = true;
  test.scrollIntoView();
}

// A card borrows the frames on which its test's film opens, so that they are stored only once.
for (const glimpse of document.querySelectorAll<HTMLElement>('.glimpse')) {
  const film = document.getElementById(glimpse.dataset.test ?? '')?.querySelector('.film');
  const time = film?.querySelector('input');
  if (!film || !time || time.value === time.max) continue;
  const caption = document.createElement('figcaption');
  caption.textContent = `One load, after ${film.querySelector('output')?.textContent}`;
  glimpse.append(film.querySelector('.screens')?.cloneNode(true) ?? '', caption);
  glimpse.style.cssText = film.getAttribute('style') ?? '';
}

for (const button of buttons) {
  button.addEventListener('click', () => {
    button.ariaPressed = String(button.ariaPressed !== 'true');
    applyFilters();
  });
}
search?.addEventListener('input', applyFilters);

// A second click on a link changes no address, so clicks are heard as well.
addEventListener('click', ({ target }) => reveal((target as Element).closest('a')?.hash ?? ''));
addEventListener('hashchange', () => reveal(location.hash));
reveal(location.hash);

addEventListener('input', ({ target }) => {
  const input = target as HTMLInputElement;
  if (input.type !== 'range') return;
  input.closest<HTMLElement>('.slider')?.style.setProperty('--split', `${input.value}%`);
});

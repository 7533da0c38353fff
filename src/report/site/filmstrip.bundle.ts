// Plays the filmstrips of `filmstrip.ts`.
const THUMBNAIL_PX = { tall: 54, wide: 96 };

const clockText = (ms: number) => `${(ms / 1000).toFixed(2)} s`;

function frameAt(frames: HTMLImageElement[], ms: number): HTMLImageElement | undefined {
  return frames.findLast(({ dataset }) => Number(dataset.at) <= ms);
}

function partsOf(film: Element) {
  const input = film.querySelector('input') as HTMLInputElement;
  const lanes = [...film.querySelectorAll('.screen')].map((screen) => [
    ...screen.querySelectorAll('img'),
  ]);
  return { input, lanes, endMs: Number(input.max) };
}

/** A cell stands for a stretch of time, and shows the page as it was at the end of it. */
function layOut(film: Element): void {
  const { input, lanes, endMs } = partsOf(film);
  const room = input.clientWidth / THUMBNAIL_PX[film.matches('.wide') ? 'wide' : 'tall'];
  const most = Math.max(3, Math.floor(room));
  const count = [most, most + 1, most - 1].find((each) => (endMs / each) % 50 === 0) ?? most;
  const ends = Array.from({ length: count }, (_, index) => ((index + 1) * endMs) / count);
  const row = (parent: Element | null, contentAt: (ms: number) => Node | string) => {
    if (parent?.childElementCount === count) return;
    const cells = ends.map((ms) => {
      const cell = document.createElement('span');
      cell.append(contentAt(ms));
      return cell;
    });
    parent?.replaceChildren(...cells);
  };
  film.querySelectorAll('.cells').forEach((cells, lane) => {
    row(cells, (ms) => {
      const copy = frameAt(lanes[lane] ?? [], ms)?.cloneNode() as HTMLImageElement | undefined;
      return copy ? Object.assign(copy, { hidden: false, alt: '' }) : '';
    });
  });
  row(film.querySelector('.ticks'), clockText);
}

function attachPlayer(film: HTMLElement): void {
  const { input, lanes, endMs } = partsOf(film);
  const button = film.querySelector('button') as HTMLButtonElement;
  const speed = film.querySelector('select') as HTMLSelectElement;
  const openingMs = input.valueAsNumber;
  let position = openingMs;
  let nextTick = 0;

  function show(ms: number): void {
    position = Math.min(endMs, Math.max(0, ms));
    input.valueAsNumber = position;
    input.ariaValueText = clockText(position);
    film.querySelector('output')?.replaceChildren(clockText(position));
    film.style.setProperty('--now', `${(100 * position) / endMs}%`);
    for (const frames of lanes) {
      const current = frameAt(frames, position);
      for (const frame of frames) frame.hidden = frame !== current;
    }
  }
  function pause(): void {
    cancelAnimationFrame(nextTick);
    nextTick = 0;
    button.textContent = 'Play';
  }
  function playFrom(then: number): void {
    nextTick = requestAnimationFrame((now) => {
      show(position + Math.max(0, now - then) * Number(speed.value));
      if (position < endMs) playFrom(now);
      else pause();
    });
  }
  function seek(ms: number): void {
    pause();
    show(ms);
  }

  show(position);
  button.addEventListener('click', () => {
    if (nextTick) return pause();
    // A lazy frame that loaded only when its turn came would flash.
    for (const frame of lanes.flat()) frame.loading = 'eager';
    if (position === openingMs || position >= endMs) show(0);
    button.textContent = 'Pause';
    playFrom(performance.now());
  });
  input.addEventListener('input', () => seek(input.valueAsNumber));
  for (const strip of film.querySelectorAll<HTMLElement>('.strip')) {
    strip.addEventListener('click', ({ clientX }) => {
      const { left, width } = strip.getBoundingClientRect();
      seek((endMs * (clientX - left)) / width);
    });
  }
}

// A film in a closed section has no width, and costs nothing until it is opened.
const attached = new WeakSet<Element>();
const sizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (contentRect.width === 0) continue;
    // Laying out changes the height, which an observer must not do while it is being called.
    requestAnimationFrame(() => layOut(target));
    if (!attached.has(target)) attachPlayer(target as HTMLElement);
    attached.add(target);
  }
});
for (const film of document.querySelectorAll('.film')) sizes.observe(film);

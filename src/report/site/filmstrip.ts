// Loads as they looked, on one time axis. Each frame is written once; `filmstrip.bundle.ts` plays
// them, and lays out as many thumbnails as the screen has room for.
import { formatValue } from '../format.ts';
import { html, type Markup } from '../html/markup.ts';
import { type Paints, percent, type Side, seconds, timeAxis } from './time-axis.ts';

export interface FilmLane extends Paints {
  side: Side;
  /** In order. Each is on screen from `at`, in milliseconds, until the next. */
  frames: { at: number; src: string }[];
}

const STEPS = 100;
const FRAME_LEAD_MS = 50;

/** The page needs the bundle `filmstrip`. */
export function filmstrip(lanes: FilmLane[], screen: { width: number; height: number }): Markup {
  const times = lanes.flatMap(({ frames, lcp }) => [frames.at(-1)?.at ?? 0, lcp ?? 0]);
  const { endMs } = timeAxis(1.05 * Math.max(0, ...times), 12);
  const openingMs = tellingMoment(lanes, endMs / STEPS) ?? endMs;
  const nameOf = (side: Side) => (lanes.length > 1 ? side : 'page');

  const screens = lanes.map(({ side, frames }) => {
    const shown = frames.findLastIndex(({ at }) => at <= openingMs);
    const images = frames.map(
      ({ at, src }, index) =>
        html`<img loading="lazy" alt="The ${nameOf(side)} at ${seconds(at)}" data-at="${at}"${index !== shown && ' hidden'} src="${src}">`,
    );
    return html`<div><span class="swatch ${side}">${nameOf(side)}</span><div class="screen">${images}</div></div>`;
  });
  const strips = lanes.map(({ side, fcp, lcp }) => {
    const paints = Object.entries({ FCP: fcp, LCP: lcp }).flatMap(([name, at]) =>
      typeof at === 'number' ? [{ name, at }] : [],
    );
    return html`<p><span class="swatch ${side}">${nameOf(side)}</span>
${paints.map(({ name, at }) => html`<span class="paint ${side}"><i class="${name}"></i> ${name} ${formatValue(at, 'ms')}</span> `)}</p>
<div class="strip ${side}" aria-hidden="true"><div class="cells"></div>${paints.map(
      ({ name, at }) => html`<i class="${name}" style="left:${percent(at, endMs)}"></i>`,
    )}</div>`;
  });
  const shape = screen.width > screen.height ? 'wide' : 'tall';
  return html`<div class="film ${shape}" style="--shape:${screen.width / screen.height}">
<div class="screens">${screens}</div>
<div class="reel"><div class="controls"><button type="button">Play</button>
<select aria-label="Speed"><option value="1">1×</option><option value="0.25">¼×</option></select>
<output aria-live="off">${seconds(openingMs)}</output></div>
${strips}<span class="ticks" aria-hidden="true"></span>
<input type="range" aria-label="Time since the navigation began" max="${endMs}" step="${endMs / STEPS}" value="${openingMs}"></div></div>`;
}

/** The last moment before the slower side's largest paint, if the other side has had its own. */
function tellingMoment(lanes: FilmLane[], stepMs: number): number | undefined {
  const paints = lanes.flatMap(({ lcp }) => lcp ?? []);
  // A frame can reach us a little before the paint that it shows is reported.
  const moment = stepMs * Math.floor((Math.max(...paints) - FRAME_LEAD_MS) / stepMs);
  return moment > Math.min(...paints) ? moment : undefined;
}

/**
 * Seeded missed taps in a WebView. Each fault is the formula of a faulty tool, over what a page's scripts would tell
 * it. None of it uses the product's geometry.
 */
import { seededRandom } from './missed-taps';

type At = [number, number];
type Box = [number, number, number, number];

interface Page {
  origin: At;
  ratio: number;
  zoom: number;
  scroll: At;
  pan: At;
  frame: At;
}

const each = (work: (axis: 0 | 1) => number): At => [work(0), work(1)];

/** From `getBoundingClientRect` in the element's own frame. */
const right = ({ origin, ratio, zoom, pan, frame }: Page, at: At) =>
  each((i) => origin[i] + (at[i] + frame[i] - pan[i]) * zoom * ratio);

const faults: Record<string, Array<(page: Page, at: At) => At>> = {
  'web-ratio': [
    (page, at) => right({ ...page, ratio: 1 }, at),
    ({ frame }, at) => each((i) => at[i] + frame[i]),
  ],
  'web-origin': [(page, at) => right({ ...page, origin: [0, 0] }, at)],
  'web-scroll': [-1, 1].map(
    (sign) => (page, at) =>
      right(
        page,
        each((i) => at[i] + sign * page.scroll[i]),
      ),
  ),
  'web-zoom': [({ origin, ratio, frame }, at) => each((i) => origin[i] + (at[i] + frame[i]) * ratio)],
  'web-frame': [(page, at) => right({ ...page, frame: [0, 0] }, at)],
};

export const webFaultNames = Object.keys(faults);

/** Three taps, of which at least one misses. `isRead`: the doctor has the page's geometry, and not only the view's. */
export function missedWebTaps(seed: number, fault: string, isRead: boolean) {
  const { between, pick, next } = seededRandom(seed);
  const aimsAtMiddle = pick([true, false]);
  for (;;) {
    const density = pick([320, 420, 440, 450, 480, 560]);
    const view: Box = [pick([0, 0, between(20, 120)]), between(60, 700), 1080, between(1900, 2280)];
    const ratio = density / 160;
    const zoom = pick([1, 1, (view[2] - view[0]) / ratio / 980, 1.2 + 1.5 * next()]);
    const [width, height] = each((i) => (view[i + 2]! - view[i]!) / ratio / zoom);
    const pan: At = zoom > 1 ? each((i) => next() * [width, height][i]! * (zoom - 1)) : [0, 0];
    const isFramed = next() < 0.4;
    const frame: At = isFramed ? [pan[0] + (next() * width) / 4, pan[1] + (next() * height) / 2] : [0, 0];
    const page: Page = {
      origin: [view[0], view[1]],
      ratio,
      zoom,
      pan,
      frame,
      scroll: [0, pick([0, between(10, 200), between(200, 2000)])],
    };
    const miss = pick(faults[fault] ?? [right]);
    const pairs = [0, 1, 2].map(() => {
      const size: At = [between(40, Math.max(40, Math.floor(width * 0.6))), between(20, 48)];
      const corner = each((i) => {
        const first = Math.max(0, pan[i] - frame[i]);
        return first + next() * ([width, height][i]! + pan[i] - frame[i] - first - size[i]);
      });
      const aim = each((i) => corner[i] + size[i] * (aimsAtMiddle ? 0.5 : 0.05 + 0.9 * next()));
      const intended = [
        ...right(page, corner),
        ...right(
          page,
          each((i) => corner[i] + size[i]),
        ),
      ].map(Math.round) as Box;
      return { intended, actual: miss(page, aim).map(Math.round) as At };
    });
    const hits = pairs.every(
      ({ intended: [l, t, r, b], actual: [x, y] }) => x >= l && x < r && y >= t && y < b,
    );
    if (hits && fault !== 'none') continue;
    const geometry = { view, pixelRatio: ratio, zoom, scroll: page.scroll, pan };
    const space = { page: geometry, frames: isFramed ? [[1, 0, frame[0], 0, 1, frame[1]] as const] : [] };
    const screen = { width: 1080, height: 2400 };
    return {
      pairs,
      facts: {
        screen,
        density,
        panel: screen,
        otherDisplays: [],
        web: { view, space: isRead ? space : null },
      },
    };
  }
}

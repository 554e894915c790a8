/** Causes that lie in a wrong way from a web page's CSS pixels to the screen. They need a WebView under the marks. */
import { cssMapping, type CssSpace, type PageGeometry } from '../css';
import { baseDensity } from '../display';
import { formatNumber } from '../sizes';
import type { Bounds } from '../spaces';
import { meanAim, type Cause, type OffsetFacts, type OpenVariant, type TapPair, type Variant } from './cause';
import { compose, gap, applyMapping, invert, shifting, type Mapping } from './mapping';
import { commonDensities } from './screen-causes';

type Variants = Array<Variant | OpenVariant>;

/** The width at which a page without a viewport tag is laid out. */
const DESKTOP_WIDTH = 980;

/** What happens to taps when a tool reckons with `believed`, and the page is as `real` says. */
function mistake(
  detail: string,
  real: CssSpace,
  believed: Partial<PageGeometry>,
  frames = real.frames,
): Variant[] {
  const mapping = compose(
    cssMapping({ page: { ...real.page, ...believed }, frames }),
    invert(cssMapping(real)),
  );
  const [left, top, right, bottom] = real.page.view;
  const moves = (x: number, y: number): boolean => gap(applyMapping(mapping, [x, y]), [x, y]) > 3;
  return moves(left, top) || moves(right, bottom) ? [{ detail, mapping }] : [];
}

function plainPage(view: Bounds, density: number): CssSpace {
  return {
    page: { view, pixelRatio: density / baseDensity, zoom: 1, scroll: [0, 0], pan: [0, 0] },
    frames: [],
  };
}

/** The page as it was read or, where it could not be, an unzoomed one at each density that the phone may have. */
function spacesOf({ web, density }: OffsetFacts): CssSpace[] {
  if (!web) return [];
  return web.space
    ? [web.space]
    : (density ? [density] : commonDensities).map((each) => plainPage(web.view, each));
}

/** In a page that was not read, an unknown zoom and pan scale the taps by an unknown factor, about an unknown point. */
function unknownZoom(
  { web, screen }: OffsetFacts,
  pairs: TapPair[],
  growth: [number, number],
  detail: string,
): OpenVariant[] {
  const mean = meanAim(pairs, 2);
  if (!web || web.space || !mean) return [];
  const [meanX, meanY] = mean;
  // Scaling about the mean keeps the three numbers independent.
  const make = ([x = 0, y = 0, grow = 0]: number[]): Variant => ({
    detail,
    mapping: [1 + grow, 0, x - grow * meanX, 0, 1 + grow, y - grow * meanY],
  });
  return [{ ranges: [[-screen.width, screen.width], [-screen.height, screen.height], growth], make }];
}

const atCorner = ([left, top, right, bottom]: Bounds): Bounds => [0, 0, right - left, bottom - top];
const pair = (x: number, y: number): string => `${formatNumber(x, 0)},${formatNumber(y, 0)}`;

export const webCauses: Cause[] = [
  {
    id: 'web-ratio',
    name: 'Pixel ratio left out',
    cure: "Multiply CSS pixels by the WebView's width ÷ visualViewport.width, once, and then add the WebView's origin.",
    variants: (facts, pairs) => [
      ...unknownZoom(facts, pairs, [-0.92, 0], 'CSS pixels of a zoomed page were sent as they are'),
      ...spacesOf(facts).flatMap((space) => {
        const { pixelRatio, view } = space.page;
        const ratio = formatNumber(pixelRatio, 3);
        const raw = { pixelRatio: 1, zoom: 1, pan: [0, 0] } as const;
        return [
          ...mistake(`CSS pixels were not multiplied by ${ratio}`, space, { pixelRatio: 1 }),
          ...mistake(`CSS pixels were sent as they are, without the ratio of ${ratio} or the origin`, space, {
            ...raw,
            view: atCorner(view),
          }),
          ...mistake(`the ratio of ${ratio} was applied twice`, space, { pixelRatio: pixelRatio ** 2 }),
        ];
      }),
    ],
  },
  {
    id: 'web-origin',
    name: "WebView's origin left out",
    cure: "Add the left and top of the WebView's bounds: a page counts from its own corner, not from the screen's.",
    variants({ web }) {
      const [left = 0, top = 0] = web?.view ?? [];
      return left + top > 3
        ? [{ detail: `the WebView begins at ${pair(left, top)}`, mapping: shifting(-left, -top) }]
        : [];
    },
  },
  {
    id: 'web-scroll',
    name: 'Scroll counted twice',
    cure: 'getBoundingClientRect has taken the scroll off already. Neither subtract scrollY from it nor add it.',
    variants({ web, screen }): Variants {
      if (!web) return [];
      const way = (sign: number): string => (sign < 0 ? 'subtracted again' : 'added back');
      const page = web.space?.page;
      return [-1, 1].flatMap((sign): Variants => {
        if (!page) {
          const make = ([pixels = 0]: number[]): Variant => ({
            detail: `a scroll of ${Math.round(pixels)} input pixels was ${way(sign)}`,
            mapping: shifting(0, sign * pixels),
          });
          // A short scroll is as common as a long one, and must be able to tie with a bar.
          return [0.2, 6].map((screens) => ({ ranges: [[16, screens * screen.height]], make }));
        }
        const [[x, y], [panX, panY]] = [page.scroll, page.pan];
        // `scrollY` holds the pan too in an Android WebView, and not in Chrome.
        const counted = panX || panY ? [[x, y] as const, [x + panX, y + panY] as const] : [[x, y] as const];
        return counted.flatMap(([across, down]) =>
          mistake(
            `the scroll of ${pair(across, down)} CSS pixels was ${way(sign)}`,
            { page, frames: [] },
            { pan: [panX - sign * across, panY - sign * down] },
          ),
        );
      });
    },
  },
  {
    id: 'web-zoom',
    name: 'Zoom or a missing viewport tag ignored',
    cure: "Subtract visualViewport's offset, and scale by the WebView's width ÷ visualViewport.width, not by devicePixelRatio or innerWidth.",
    variants(facts, pairs): Variants {
      const { web } = facts;
      if (!web) return [];
      const [left, top, right] = web.view;
      const describe = (zoom: number): string =>
        zoom < 1
          ? `the page is shrunk to ${formatNumber(100 * zoom, 0)}% to fit, as one without a viewport tag is`
          : `the page is zoomed to ${formatNumber(100 * zoom, 0)}%`;
      if (web.space) {
        const { zoom, pan } = web.space.page;
        return [
          ...mistake(describe(zoom), web.space, { zoom: 1, pan: [0, 0] }),
          ...(pan[0] || pan[1]
            ? mistake(`${describe(zoom)}, and its pan of ${pair(...pan)} was left out`, web.space, {
                pan: [0, 0],
              })
            : []),
        ];
      }
      const scaled = (factor: number): Mapping => [
        factor,
        0,
        left * (1 - factor),
        0,
        factor,
        top * (1 - factor),
      ];
      return [
        ...spacesOf(facts).map(({ page }) => {
          const zoom = (right - left) / page.pixelRatio / DESKTOP_WIDTH;
          return { detail: describe(zoom), mapping: scaled(1 / zoom) };
        }),
        ...unknownZoom(facts, pairs, [-0.8, -0.1], 'the page is zoomed in and panned'),
        {
          ranges: [[0.2, 4]],
          make: ([factor = 1]) => ({ detail: describe(1 / factor), mapping: scaled(factor) }),
        },
      ];
    },
  },
  {
    id: 'web-frame',
    name: "A frame's place ignored",
    cure: 'Add the place, border and padding of each frame around the element: inside a frame, positions count from its own corner.',
    variants({ web }): Variants {
      if (!web) return [];
      const { space, view } = web;
      if (space) {
        return space.frames.flatMap((_frame, index) =>
          mistake(
            `the element is in ${space.frames.length > 1 ? 'nested frames' : 'a frame'}`,
            space,
            {},
            space.frames.slice(0, index),
          ),
        );
      }
      const make = ([x = 0, y = 0]: number[]): Variant => ({
        detail: `the element is in a frame that begins ${pair(x, y)} from the WebView's corner`,
        mapping: shifting(-x, -y),
      });
      return [
        {
          ranges: [
            [0, 2 * (view[2] - view[0])],
            [0, 2 * (view[3] - view[1])],
          ],
          make,
        },
      ];
    },
  },
];

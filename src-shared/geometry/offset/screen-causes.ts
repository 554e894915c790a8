/** Causes that lie in a wrong idea of the screen: its bars, size, rotation or identity. */
import { boundsSize, wholeScreen } from '../bounds';
import { baseDensity, dpToPixels } from '../display';
import { capLongSide, fitInside, formatSize, ratio, sameSize, scaleSize } from '../sizes';
import type { Bounds, Size } from '../spaces';
import { footOf, type Cause, type OffsetFacts, type OpenVariant, type TapPair, type Variant } from './cause';
import { invert, scaling, shifting, unchanged, type Mapping } from './mapping';

export const commonDensities = [120, 213, 240, 280, 320, 360, 400, 420, 440, 450, 480, 520, 560, 600, 640];
const commonVideoSides = [640, 720, 800, 1024, 1080, 1280, 1440, 1600, 1920, 2048, 2560];
const commonPanelSides = [720, 1080, 1220, 1260, 1440];
const commonDisplays = [
  [1920, 1080],
  [1280, 720],
  [3840, 2160],
  [1080, 1920],
  [720, 1280],
] as const;
const barPixels: [number, number] = [16, 340];

/** A mix-up of two sizes can run either way. */
export function eitherWay(other: Size, screen: Size, what: string): Variant[] {
  if (sameSize(other, screen)) return [];
  const { x, y } = ratio(screen, other);
  return [
    { detail: `positions in ${what} were sent as input pixels`, mapping: scaling(x, y) },
    { detail: `input pixels were read as positions in ${what}`, mapping: scaling(1 / x, 1 / y) },
  ];
}

/** Bars lie at the top and the bottom, and in landscape also at the sides. */
function barVariants(
  { screen, systemAreas }: OffsetFacts,
  make: (pixels: number, axis: 'x' | 'y', length: number) => Variant[],
): Array<Variant | OpenVariant> {
  const bars = (systemAreas ?? []).filter(({ kind }) => kind !== 'gesture' && kind !== 'keyboard');
  const axes = screen.width > screen.height ? (['y', 'x'] as const) : (['y'] as const);
  return axes.flatMap((axis) => {
    const side = axis === 'y' ? 'height' : 'width';
    const known = bars
      .map(({ kind, bounds }) => ({ kind, pixels: boundsSize(bounds)[side] }))
      .filter(({ pixels }) => pixels >= barPixels[0] && pixels <= barPixels[1])
      .sort((a, b) => Number(b.kind === 'status-bar') - Number(a.kind === 'status-bar'))
      .filter(({ pixels }, index, all) => all.findIndex((other) => other.pixels === pixels) === index)
      .flatMap(({ kind, pixels }) =>
        make(pixels, axis, screen[side]).map((variant) => ({
          ...variant,
          matches: `the ${side} of this phone’s ${kind.replace('-', ' ')}`,
        })),
      );
    const open = [0, 1].map((way) => ({
      ranges: [[barPixels[0], Math.min(barPixels[1], screen[side] / 3)] as [number, number]],
      make: ([pixels = 0]: number[]) => make(pixels, axis, screen[side])[way] as Variant,
    }));
    return [...known, ...open];
  });
}

function along(axis: 'x' | 'y', value: number, neutral: number): [number, number] {
  return axis === 'x' ? [value, neutral] : [neutral, value];
}

/** scrcpy cuts the long side to a multiple of 8 and rounds the short one. */
function videoSize(screen: Size, longSide: number): Size {
  const { width, height } = capLongSide(screen, longSide);
  const snap = (side: number, other: number): number =>
    8 * (side >= other ? Math.floor : Math.round)(side / 8);
  return { width: Math.max(8, snap(width, height)), height: Math.max(8, snap(height, width)) };
}

function gestureZones({ screen, density, systemAreas }: OffsetFacts, lost: TapPair[]): Variant[] {
  const { width, height } = screen;
  const edge = density ? dpToPixels(30, density) : 0.08 * Math.min(width, height);
  // Some systems take more of the bottom than they report (7% on Flyme), so the marks say how much.
  const low = lost.map(({ intended }) => footOf(intended)[1]).filter((y) => y >= height * 0.9);
  const bottom: Bounds = [0, Math.min(height - 1, ...low), width, height];
  const edges: Bounds[] = [
    bottom,
    [0, 0, edge, height],
    [width - edge, 0, width, height],
    [0, 0, width, edge],
  ];
  const reported = (systemAreas ?? []).filter(({ kind }) => kind !== 'keyboard').map(({ bounds }) => bounds);
  return [
    ...(reported.length > 0 ? [{ zone: 'in areas that the system reserves', swallows: reported }] : []),
    { zone: 'along the bottom of the screen', swallows: [bottom] },
    { zone: 'along the edges of the screen', swallows: edges },
  ].map((lost) => ({ ...lost, detail: `the lost taps lie ${lost.zone}`, mapping: unchanged }));
}

function rotation(degrees: number, mappings: (width: number, height: number) => Mapping[]): Cause {
  return {
    id: `rotation-${degrees}`,
    name: `Rotated by ${degrees}°`,
    cure: 'Give input in the current rotation, and read the rotation again after every turn.',
    variants: ({ screen }) =>
      mappings(screen.width, screen.height).map((mapping) => ({
        detail: `the point was turned ${degrees}° clockwise`,
        mapping,
      })),
  };
}

export const screenCauses: Cause[] = [
  {
    id: 'bar-left-out',
    name: 'System bar left out of the height',
    cure: 'Take the size from the screenshot or the real display metrics, not from a window or a tree’s root.',
    variants: (facts) =>
      barVariants(facts, (pixels, axis, length) =>
        [-pixels, pixels].map((change) => ({
          detail:
            change < 0
              ? `${Math.round(length + change)} of ${length} pixels were taken for the whole screen`
              : `a picture without its bars was stretched over all ${length} pixels`,
          mapping: scaling(...along(axis, 1 + change / length, 1)),
        })),
      ),
  },
  {
    id: 'bar-shift',
    name: 'Status bar or cutout shift',
    cure: 'Measure from the display’s corner, not the window’s: input pixels include the bar and the cutout.',
    variants: (facts) =>
      barVariants(facts, (pixels, axis) =>
        [-pixels, pixels].map((change) => ({
          detail: `an inset of ${Math.round(pixels)} pixels was ${change < 0 ? 'left out' : 'added once too often'}`,
          mapping: shifting(...along(axis, change, 0)),
        })),
      ),
  },
  {
    id: 'dp',
    name: 'dp taken for pixels',
    cure: 'Multiply dp by density ÷ 160, exactly once.',
    variants: ({ density }) =>
      (density ? [density] : commonDensities)
        .filter((each) => each !== baseDensity)
        .flatMap((each) => [
          { detail: `dp at density ${each} were sent as pixels`, mapping: scaling(baseDensity / each) },
          { detail: `pixels were converted as dp at density ${each}`, mapping: scaling(each / baseDensity) },
        ]),
  },
  {
    id: 'video-size',
    name: 'Video size taken for screen size',
    cure: 'Scale by screen size ÷ video size, for x and y separately.',
    variants: ({ screen, video }) =>
      // The tool that missed may have had a video of its own.
      [...(video ? [video] : []), ...commonVideoSides.map((side) => videoSize(screen, side))].flatMap(
        (size) => eitherWay(size, screen, `a ${formatSize(size)} video`),
      ),
  },
  {
    id: 'override',
    name: 'Size override',
    cure: 'Use the "Override size" line of wm size. Some phones still take screenshots at the panel’s size.',
    variants: ({ screen, panel }) =>
      (panel
        ? [panel]
        : commonPanelSides.map((side) => scaleSize(screen, side / Math.min(screen.width, screen.height)))
      )
        .filter((size) => !sameSize(size, screen))
        .flatMap((size) => {
          const what = `the ${formatSize(size)} panel`;
          const { left, top, width } = fitInside(screen, size);
          const mapping: Mapping = [width / screen.width, 0, left, 0, width / screen.width, top];
          const barred = [mapping, invert(mapping)].map((each) => ({
            detail: `${what}, with its black bars, was mixed up with input pixels`,
            mapping: each,
          }));
          return [...eitherWay(size, screen, what), ...(left + top > 1 ? barred : [])];
        }),
  },
  // A quarter turn mirrors about either side, depending on the size that the tool held, or works in fractions.
  rotation(90, (w, h) => [
    [0, -1, h - 1, 1, 0, 0],
    [0, -1, w - 1, 1, 0, 0],
    [0, -w / h, w - 1, h / w, 0, 0],
  ]),
  rotation(180, (w, h) => [[-1, 0, w - 1, 0, -1, h - 1]]),
  rotation(270, (w, h) => [
    [0, 1, 0, -1, 0, w - 1],
    [0, 1, 0, -1, 0, h - 1],
    [0, w / h, 0, -h / w, 0, h - 1],
  ]),
  {
    id: 'stale-orientation',
    name: 'Size from before a rotation',
    cure: 'Read the size again after every turn. wm size ignores rotation.',
    variants: ({ screen: { width, height } }) => [
      {
        detail: `the screen was taken for ${height}×${width}`,
        mapping: scaling(height / width, width / height),
      },
    ],
  },
  {
    id: 'wrong-display',
    name: 'Wrong display',
    cure: 'Use one display for the picture, the tree and input. If no display gets the tap, check the device ("tapscope doctor").',
    variants: ({ screen, otherDisplays }) =>
      otherDisplays?.length === 0
        ? []
        : [
            { detail: 'no tap reaches this display', mapping: unchanged, swallows: [wholeScreen(screen)] },
            ...(otherDisplays ?? commonDisplays.map(([width, height]) => ({ width, height }))).flatMap(
              (size) => eitherWay(size, screen, `a ${formatSize(size)} display`),
            ),
          ],
  },
  {
    id: 'gesture-zone',
    name: 'A system gesture zone swallows the tap',
    cure: 'Tap a part of the element further from the edge, or scroll it inwards first.',
    variants(facts, pairs) {
      const lost = pairs.filter(({ actual }) => actual === null);
      return lost.length > 0 ? gestureZones(facts, lost) : [];
    },
  },
];

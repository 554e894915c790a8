/** CSS pixels: from a place in a web page, or in one of its frames, to the display and back. */
import type { z } from 'zod';
import { boundsSize } from './bounds';
import { applyMapping, compose, describeMapping, invert, type Mapping, type Pair } from './offset/mapping';
import type { pageGeometrySchema } from './schema';
import { formatNumber } from './sizes';
import { point, type Bounds, type Point, type Size, type TraceStage } from './spaces';

export type PageGeometry = z.output<typeof pageGeometrySchema>;

/** Where CSS pixels count from: a page, and the frames in it from the outermost inwards. */
export interface CssSpace {
  page: PageGeometry;
  /** Each takes a frame's client coordinates to those of the document around it. */
  frames: Mapping[];
}

export function pageGeometry(
  view: Bounds,
  visual: { clientWidth: number; scale: number; offsetX: number; offsetY: number },
  scroll: Pair,
): PageGeometry {
  // `devicePixelRatio` knows nothing of the zoom, and `innerWidth` is rounded.
  const pixelRatio = boundsSize(view).width / visual.clientWidth / visual.scale;
  return { view, pixelRatio, zoom: visual.scale, scroll, pan: [visual.offsetX, visual.offsetY] };
}

/** From client coordinates, as `getBoundingClientRect` gives them, to input pixels. */
export function cssMapping({ page: { view, pixelRatio, zoom, pan }, frames }: CssSpace): Mapping {
  const scale = pixelRatio * zoom;
  return frames.reduce(compose, [scale, 0, view[0] - pan[0] * scale, 0, scale, view[1] - pan[1] * scale]);
}

export function inputToCss({ x, y }: Point<'input'>, space: CssSpace): Point<'css'> {
  return point('css', ...applyMapping(invert(cssMapping(space)), [x, y]));
}

/** The smallest upright box around a box that has been mapped. Not rounded. */
export function mapBox([a, b, c, d, e, f]: Mapping, [left, top, right, bottom]: Bounds): Bounds {
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const [width, height] = [(right - left) / 2, (bottom - top) / 2];
  const [middleX, middleY] = [a * x + b * y + c, d * x + e * y + f];
  const [reachX, reachY] = [
    Math.abs(a) * width + Math.abs(b) * height,
    Math.abs(d) * width + Math.abs(e) * height,
  ];
  return [middleX - reachX, middleY - reachY, middleX + reachX, middleY + reachY];
}

/** An upright box in the middle of a mapped box, which stays inside it however it is turned or skewed. */
export function boxWithin(mapping: Mapping, box: Bounds): Bounds {
  const [left, top, right, bottom] = mapBox(mapping, box);
  const { width, height } = boundsSize(box);
  const back = boundsSize(mapBox(invert(mapping), [left, top, right, bottom]));
  const cut = (1 - Math.min(width / back.width, height / back.height)) / 2;
  const [x, y] = [(right - left) * cut, (bottom - top) * cut];
  return [left + x, top + y, right - x, bottom - y];
}

/** Takes a box of this size at 0,0 onto a quad, whose corners go clockwise from its own top left. */
export function ontoQuad({ width, height }: Size, quad: readonly number[]): Mapping {
  const [x = 0, y = 0, rightX = 0, rightY = 0, , , downX = 0, downY = 0] = quad;
  return [(rightX - x) / width, (downX - x) / height, x, (rightY - y) / width, (downY - y) / height, y];
}

/** Takes one box onto another. */
export function ontoBox(from: Bounds, to: Bounds): Mapping {
  const [x, y] = [(to[2] - to[0]) / (from[2] - from[0]), (to[3] - to[1]) / (from[3] - from[1])];
  return [x, 0, to[0] - from[0] * x, 0, y, to[1] - from[1] * y];
}

/** The stages that lead from a page's CSS pixels to this input pixel, and the formula of the last step. */
export function cssStages(input: Point<'input'>, space: CssSpace): { stages: TraceStage[]; last: string } {
  const { view, pixelRatio, zoom, scroll, pan } = space.page;
  const { x, y } = inputToCss(input, space);
  const pair = (values: Readonly<Pair>): string => values.map((value) => formatNumber(value)).join(', ');
  const stage = (label: string, value: Pair, formula: string, factor?: number): TraceStage => ({
    space: 'css',
    label,
    value,
    size: null,
    factor: factor === undefined ? null : { x: factor, y: factor },
    formula,
  });
  let at: Pair = [x, y];
  const framed = space.frames.toReversed().flatMap((frame, index) => {
    const isTurned = Math.abs(frame[1]) + Math.abs(frame[3]) > 1e-3;
    const how = isTurned ? `turned, from ${pair([frame[2], frame[5]])}` : describeMapping(frame);
    const inner = index === 0 ? [stage('In frame', at, 'clientX, clientY in the frame')] : [];
    at = applyMapping(frame, at);
    return [
      ...inner,
      stage(index === 0 ? 'Frame' : `Frame ${index + 1}`, at, `the frame's place and border: ${how}`),
    ];
  });
  const zoomed: Pair = [(at[0] - pan[0]) * zoom, (at[1] - pan[1]) * zoom];
  return {
    stages: [
      ...framed,
      stage('Page', [at[0] + scroll[0], at[1] + scroll[1]], 'pageX, pageY: from the corner of the document'),
      stage('Scroll', at, `− ${pair(scroll)} scrolled: clientX, clientY`),
      stage('Zoom', zoomed, `(− ${pair(pan)} panned) × ${formatNumber(zoom, 4)}`, zoom),
    ],
    last: `× ${formatNumber(pixelRatio, 4)} pixel ratio + ${view[0]}, ${view[1]}, the WebView's origin`,
  };
}

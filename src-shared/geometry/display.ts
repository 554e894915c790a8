/** The spaces that follow from input pixels and the display alone: dp, unit and panel. */
import { contains, nearestPixel } from './bounds';
import { fitInside, turnSize, type Rectangle } from './sizes';
import { point, type DisplayGeometry, type Point, type Rotation, type Size } from './spaces';

/** The density at which one dp is one pixel. */
export const baseDensity = 160;

/** The geometry of a screen that is known by its size alone. */
export function plainGeometry(input: Size, density: number | null = null): DisplayGeometry {
  return {
    displayId: 0,
    input,
    panel: input,
    override: null,
    rotation: 0,
    density,
    systemAreas: null,
    epoch: 0,
  };
}

export function pixelsToDp(pixels: number, density: number): number {
  return (pixels * baseDensity) / density;
}

export function dpToPixels(dp: number, density: number): number {
  return (dp * density) / baseDensity;
}

export function inputToDp({ x, y }: Point<'input'>, density: number): Point<'dp'> {
  return point('dp', pixelsToDp(x, density), pixelsToDp(y, density));
}

export function inputToUnit({ x, y }: Point<'input'>, screen: Size): Point<'unit'> {
  return point('unit', x / screen.width, y / screen.height);
}

/** 1 is the last pixel. */
export function unitToInput({ x, y }: Point<'unit'>, screen: Size): Point<'input'> {
  return nearestPixel(x * screen.width, y * screen.height, screen);
}

/** Where a pixel of a display of `size`, turned by `rotation`, lies in the natural orientation. */
function toNatural(x: number, y: number, size: Size, rotation: Rotation): [number, number] {
  const right = size.width - 1;
  const bottom = size.height - 1;
  if (rotation === 1) return [bottom - y, x];
  if (rotation === 2) return [right - x, bottom - y];
  if (rotation === 3) return [y, right - x];
  return [x, y];
}

/** The part of the panel that is lit. Android centres an override of another shape, with black bars. */
export function litArea({ input, panel, rotation }: DisplayGeometry): Rectangle {
  return fitInside(turnSize(input, rotation), panel);
}

export function inputToPanel(input: Point<'input'>, geometry: DisplayGeometry): Point<'panel'> {
  const [x, y] = toNatural(input.x, input.y, geometry.input, geometry.rotation);
  const lit = litArea(geometry);
  const scale = lit.width / turnSize(geometry.input, geometry.rotation).width;
  const pixel = nearestPixel(lit.left + x * scale, lit.top + y * scale, geometry.panel);
  return point('panel', pixel.x, pixel.y);
}

export function panelToInput(panel: Point<'panel'>, geometry: DisplayGeometry): Point<'input'> {
  const natural = turnSize(geometry.input, geometry.rotation);
  const lit = litArea(geometry);
  const scale = natural.width / lit.width;
  const back = ((4 - geometry.rotation) % 4) as Rotation;
  const [x, y] = toNatural((panel.x - lit.left) * scale, (panel.y - lit.top) * scale, natural, back);
  return nearestPixel(x, y, geometry.input);
}

/** Where a tool lands that rounds a position to whole dp before it turns it back into pixels. */
export function roundThroughDp(
  exact: Point<'input'>,
  screen: Size,
  density: number,
): { dp: Point<'dp'>; input: Point<'input'> } {
  const { x, y } = inputToDp(exact, density);
  const dp = point('dp', Math.round(x), Math.round(y));
  return { dp, input: nearestPixel(dpToPixels(dp.x, density), dpToPixels(dp.y, density), screen) };
}

/** Whether the keyboard shows, and with `at`, whether it lies there. */
export function hasKeyboard(
  { systemAreas }: Pick<DisplayGeometry, 'systemAreas'>,
  at?: Point<'input'>,
): boolean {
  return (
    systemAreas?.some(({ kind, bounds }) => kind === 'keyboard' && (!at || contains(bounds, at))) ?? false
  );
}

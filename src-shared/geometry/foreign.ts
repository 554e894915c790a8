/** Other tools' conversions, as stages of a trace. */
import { baseDensity } from './display';
import { formatNumber, ratio } from './sizes';
import type { Pair } from './offset/mapping';
import type { Bounds, Size, TraceStage } from './spaces';
import { scalingFormula } from './trace';

export function sentStage(at: Pair, screen: Size | null, formula: string, label = 'Input'): TraceStage {
  return { space: 'input', label, value: at, size: screen, factor: null, formula };
}

export function boundsStage(bounds: Bounds, screen: Size | null, formula: string): TraceStage {
  return { space: 'input', label: 'Element', value: [...bounds], size: screen, factor: null, formula };
}

/** What a Midscene task holds of its screen. */
export interface MidsceneScreen {
  /** The picture that the model saw. */
  shot: Size;
  /** Screen pixels in one dp. */
  dpr: number;
  /** Pixels of the picture in one dp: 1 in version 1.0, whose pictures are shrunk to dp. */
  shotPerDp: number;
}

/** Where the picture is shrunk, this is exact only to a pixel or two. */
export function midsceneScreenSize({ shot, dpr, shotPerDp }: MidsceneScreen): Size {
  const side = (pixels: number): number => {
    const estimate = (pixels * dpr) / shotPerDp;
    // 393 dp at 2.75 stand for 1,080 pixels, not 1,081: nearly all screens have sides that divide by 4.
    const usual = 4 * Math.round(estimate / 4);
    return dpr !== shotPerDp && Math.abs(usual - estimate) <= dpr / shotPerDp / 2
      ? usual
      : Math.round(estimate);
  };
  return { width: side(shot.width), height: side(shot.height) };
}

/**
 * Midscene rounds a point of its picture to whole dp, and its device multiplies that back:
 * https://github.com/web-infra-dev/midscene/blob/main/packages/android/src/device.ts
 */
export function traceMidscene(
  centre: Pair,
  box: Bounds | null,
  known: MidsceneScreen,
): { point: Pair; bounds: Bounds | null; stages: TraceStage[] } {
  const { shot, dpr, shotPerDp } = known;
  const screen = midsceneScreenSize(known);
  const logical = { width: Math.round(screen.width / dpr), height: Math.round(screen.height / dpr) };
  const dp: Pair = [Math.round(centre[0] / shotPerDp), Math.round(centre[1] / shotPerDp)];
  const factor = ratio(logical, screen);
  const point: Pair = [Math.round(dp[0] * factor.x), Math.round(dp[1] * factor.y)];
  const { x, y } = ratio(shot, screen);
  const inPicture = (label: string, value: number[], formula: string): TraceStage => ({
    space: 'video',
    label,
    value,
    size: shot,
    factor: null,
    formula,
  });
  const shrink = 1 / shotPerDp;
  return {
    point,
    // A model's box includes its right and bottom pixel.
    bounds: box && [
      Math.round(box[0] * x),
      Math.round(box[1] * y),
      Math.round((box[2] + 1) * x),
      Math.round((box[3] + 1) * y),
    ],
    stages: [
      ...(box ? [inPicture('Model’s box', [...box], 'in the picture that Midscene sent')] : []),
      inPicture('Centre', centre, 'locate.center of the task'),
      {
        space: 'dp',
        label: 'Midscene’s dp',
        value: dp,
        size: logical,
        factor: { x: shrink, y: shrink },
        formula:
          shotPerDp === 1 ? 'the picture is in dp already' : `round(centre ÷ ${formatNumber(shotPerDp, 4)})`,
      },
      { ...sentStage(point, screen, `round(${scalingFormula(logical, screen)})`), factor },
    ],
  };
}

/** A touch panel counts in units of its own, from `min` to `max` of each axis. */
export function digitiserToPanel(
  value: number,
  { min, max }: { min: number; max: number },
  pixels: number,
): number {
  return Math.floor(((value - min) * pixels) / (max - min + 1));
}

export function densityOfRatio(pixelsPerDp: number): number {
  return Math.round(pixelsPerDp * baseDensity);
}

/** What providers do to a picture before their model sees it. Answers in pixels refer to the result. */
import { capLongSide, sameSize, scaleSize, toMultiple } from './sizes';
import type { Size } from './spaces';

function capShortSide(size: Size, shortSide: number): Size {
  return scaleSize(size, Math.min(1, shortSide / Math.min(size.width, size.height)));
}

function capPatches(size: Size, patch: number, count: number): Size {
  const patches = ({ width, height }: Size): number => Math.ceil(width / patch) * Math.ceil(height / patch);
  const fullSide = Math.max(size.width, size.height);
  const byArea = fullSide * patch * Math.sqrt(count / (size.width * size.height));
  let longSide = Math.min(fullSide, Math.ceil(byArea) + patch);
  while (patches(capLongSide(size, longSide)) > count) longSide--;
  return capLongSide(size, longSide);
}

/** Qwen's `smart_resize`: the nearest multiples of 28, within a budget of pixels. */
function smartResize({ width, height }: Size, mostPixels: number): Size {
  const patch = 28;
  const fewestPixels = 4 * patch * patch;
  const snap = (scale: number, round: (value: number) => number): Size =>
    toMultiple({ width: width * scale, height: height * scale }, patch, round);
  // Python rounds a half to the even neighbour.
  const nearest = snap(1, (value) => (value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value)));
  const pixels = nearest.width * nearest.height;
  if (pixels > mostPixels) return snap(Math.sqrt(mostPixels / (width * height)), Math.floor);
  if (pixels < fewestPixels) return snap(Math.sqrt(fewestPixels / (width * height)), Math.ceil);
  return nearest;
}

export const resizeRules = {
  'openai-low': { label: 'OpenAI, detail low', apply: (size) => capLongSide(size, 512) },
  'openai-tiles': {
    label: 'OpenAI tile models and Azure',
    apply: (size) => capShortSide(capLongSide(size, 2048), 768),
  },
  'openai-high': {
    label: 'GPT-5.4, detail high',
    apply: (size) => capPatches(capLongSide(size, 2048), 32, 2500),
  },
  claude: { label: 'Claude before 4.7', apply: (size) => capPatches(capLongSide(size, 1568), 28, 1568) },
  'claude-4.7': {
    label: 'Claude 4.7 and later',
    apply: (size) => capPatches(capLongSide(size, 2576), 28, 4784),
  },
  qwen: { label: 'Qwen2.5-VL and UI-TARS 1.5', apply: (size) => smartResize(size, 16_384 * 28 * 28) },
  'qwen-megapixel': {
    label: 'Qwen within one megapixel',
    apply: (size) => smartResize(size, 1280 * 28 * 28),
  },
} satisfies Record<string, { label: string; apply(size: Size): Size }>;

export type ResizeRule = keyof typeof resizeRules;

export const resizeRuleNames = Object.keys(resizeRules) as ResizeRule[];

export function leftAlone(size: Size, rules: readonly ResizeRule[]): boolean {
  return rules.every((rule) => sameSize(resizeRules[rule].apply(size), size));
}

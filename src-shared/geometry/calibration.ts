/** Finds the convention that turns a model's answers into the places where the targets really were. */
import { traceAnswer } from './answer';
import { distance } from './bounds';
import { commonConventions, type Convention } from './convention';
import { plainGeometry } from './display';
import { inputToImage } from './model-image';
import { resizeRuleNames } from './resizing';
import type { ModelImage, Point } from './spaces';

export interface Sighting {
  target: Point<'input'>;
  /** The two or four numbers of the answer. */
  numbers: number[];
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** Where the tap would land, or null when the answer would be refused. */
export function landingOf(
  numbers: number[],
  convention: Convention,
  image: ModelImage,
): Point<'input'> | null {
  try {
    return traceAnswer(numbers, convention, image, plainGeometry(image.screen)).input;
  } catch {
    return null;
  }
}

/** Each miss in input pixels. A refused answer is infinitely far. */
export function missesOf(sightings: Sighting[], convention: Convention, image: ModelImage): number[] {
  return sightings.map(({ target, numbers }) => {
    const landed = landingOf(numbers, convention, image);
    return landed ? distance(landed, target) : Infinity;
  });
}

/** Conventions of no known name, with their numbers taken from the answers. */
function measuredConventions(
  sightings: Sighting[],
  image: ModelImage,
  order: Convention['order'],
): Convention[] {
  const ratios = sightings.map(({ target, numbers: [a = 0, b = 0, c = a, d = b] }) => {
    const [x, y] = inputToImage(target.x, target.y, image);
    const [first, second] = [(a + c) / 2, (b + d) / 2];
    return order === 'xy' ? { x: first / x, y: second / y } : { x: second / x, y: first / y };
  });
  const [x, y] = [median(ratios.map((each) => each.x)), median(ratios.map((each) => each.y))];
  if (![x, y].every((scale) => scale >= 0.01 && scale <= 100)) return [];
  const { width, height } = image.size;
  // The long side is measured more exactly.
  const alike = Number((height >= width ? y : x).toFixed(4));
  return [
    { order, range: 'pixels', scale: { x: alike, y: alike } },
    { order, range: Math.max(1, Math.round(alike * (Math.max(width, height) - 1))) },
    { order, range: 'pixels', scale: { x: Number(x.toFixed(4)), y: Number(y.toFixed(4)) } },
  ];
}

/** The plainest convention that does about as well as any, trying `expected` first. */
export function findConvention(sightings: Sighting[], image: ModelImage, expected: Convention): Convention {
  const orders = ['xy', 'yx'] as const;
  const candidates: Convention[] = [
    expected,
    ...commonConventions.map(({ convention }) => convention),
    ...orders.flatMap((order): Convention[] => [
      { order, range: 1 },
      { order, range: 100 },
      ...resizeRuleNames.map((resizedBy) => ({ order, range: 'pixels' as const, resizedBy })),
    ]),
    ...orders.flatMap((order) => measuredConventions(sightings, image, order)),
  ];
  const errors = candidates.map((convention) => {
    // A model that overlooks one target in six must not decide the fit.
    const kept = missesOf(sightings, convention, image)
      .sort((a, b) => a - b)
      .slice(0, Math.ceil(sightings.length * 0.8));
    return kept.reduce((sum, miss) => sum + miss, 0) / kept.length;
  });
  const goodEnough = Math.min(...errors) * 1.5 + 3;
  return candidates[errors.findIndex((error) => error <= goodEnough)] ?? expected;
}

/** From a model's answer to an input pixel. */
import { TapscopeError } from '../errors';
import { readAnswerNumbers } from './answer-numbers';
import { boundsSize, nearestPixel } from './bounds';
import { commonConventions, describeConvention, seenSize, type Convention } from './convention';
import { boxAtStage } from './figure';
import { imageToInput } from './model-image';
import { formatNumber, formatSize, ratio, sameSize } from './sizes';
import type { Bounds, Conversion, DisplayGeometry, ModelImage, Size, TraceStage } from './spaces';
import { completeTrace, scalingFormula } from './trace';

/** Both ends are included. A point is a box whose ends meet. */
type Box = [left: number, top: number, right: number, bottom: number];

function asBox([a = 0, b = 0, c = a, d = b]: number[], order: Convention['order']): Box {
  return order === 'xy' ? [a, b, c, d] : [b, a, d, c];
}

function rangeOf(numbers: number[], { range }: Convention): number | 'pixels' {
  if (range !== 'unit-or-pixels') return range;
  return numbers.every((value) => value <= 1) ? 1 : 'pixels';
}

/** Why the numbers cannot be an answer in this convention, or null when they can. */
function objection(numbers: number[], convention: Convention, sent: Size): string | null {
  const [left, top, right, bottom] = asBox(numbers, convention.order);
  const range = rangeOf(numbers, convention);
  if (numbers.some((value) => value < 0)) return 'has a negative value';
  if (right < left || bottom < top) return 'is an inverted box';
  const fractions = numbers.every((value) => value <= 1) && !numbers.every(Number.isInteger);
  if (fractions && (range === 'pixels' || range >= 100)) return 'holds only fractions of 1';
  if (range !== 'pixels') return Math.max(right, bottom) > range ? `goes beyond ${range}` : null;
  const seen = seenSize(sent, convention);
  // A box may end on the picture's edge, but nothing begins there.
  const inside = left < seen.width && top < seen.height && right <= seen.width && bottom <= seen.height;
  return inside ? null : `lies outside the ${formatSize(seen)} image`;
}

function refusal(
  numbers: number[],
  problem: string,
  convention: Convention,
  image: ModelImage,
): TapscopeError {
  const fits = commonConventions
    .filter((other) => objection(numbers, other.convention, image.size) === null)
    .map(({ convention: other, example }) => describeConvention(other) + (example ? ` (as ${example})` : ''));
  if (
    !sameSize(image.size, image.screen) &&
    !objection(numbers, { order: 'xy', range: 'pixels' }, image.screen)
  ) {
    fits.push(`pixels of the whole ${formatSize(image.screen)} screen`);
  }
  const [a = 0, b = 0, c = 0, d = 0] = numbers;
  if ((c < a || d < b) && numbers.length === 4 && !objection([a, b, a + c, b + d], convention, image.size)) {
    fits.push('a corner, a width and a height');
  }
  const read = `The answer [${numbers.join(', ')}] ${problem}, read as ${describeConvention(convention)}.`;
  const likely = fits.length > 0 ? `It would fit ${fits.join('; or ')}.` : 'It fits no known convention.';
  return new TapscopeError('answer-refused', `${read} ${likely}`, {
    cure: 'Check the model family, or measure it with "tapscope calibrate".',
    windowCure: 'Check the model family, or measure it with “Calibrate” in the model’s settings.',
    details: { numbers, fits },
  });
}

function describeImage({ screen, region, content, size }: ModelImage): string {
  const area = boundsSize(region);
  const source = sameSize(area, screen)
    ? 'the screen'
    : `${formatSize(area)} cropped at ${region[0]},${region[1]}`;
  const scaled = sameSize(area, content) ? '' : ` at ${formatSize(content)}`;
  return source + scaled + (sameSize(content, size) ? '' : `, padded to ${formatSize(size)}`);
}

/** Refuses an answer that is unreadable, out of range or inverted, and names the conventions that would fit. */
export function traceAnswer(
  answer: unknown,
  convention: Convention,
  image: ModelImage,
  geometry: DisplayGeometry,
): Conversion {
  const numbers = readAnswerNumbers(answer, convention.order);
  const problem = objection(numbers, convention, image.size);
  if (problem) throw refusal(numbers, problem, convention, image);

  const isBox = numbers.length === 4;
  const range = rangeOf(numbers, convention);
  const seen = range === 'pixels' ? seenSize(image.size, convention) : image.size;
  const toSeen = ratio(image.size, seen);
  const content = { width: image.content.width * toSeen.x, height: image.content.height * toSeen.y };
  const read = asBox(numbers, convention.order).map((value, index) =>
    range === 'pixels' ? value : Math.round((value * ((index % 2 ? seen.height : seen.width) - 1)) / range),
  ) as Box;
  const [left, top] = read;
  if (left >= content.width || top >= content.height) {
    throw refusal(numbers, 'lies wholly in the padding', convention, image);
  }
  const right = Math.max(left, Math.min(read[2], content.width - 1));
  const bottom = Math.max(top, Math.min(read[3], content.height - 1));
  const x = left + Math.floor((right - left) / 2);
  const y = top + Math.floor((bottom - top) / 2);
  const input = nearestPixel(...imageToInput(x / toSeen.x, y / toSeen.y, image), image.screen);

  const inImage = (label: string, value: number[], formula: string): TraceStage => ({
    space: 'model-image',
    label,
    value,
    size: seen,
    factor: null,
    formula,
  });
  const reading = [
    convention.order === 'yx' && 'x and y swapped',
    range !== 'pixels' && `round(x × ${seen.width - 1} ÷ ${range}, y × ${seen.height - 1} ÷ ${range})`,
    `the image is ${describeImage(image)}`,
    !sameSize(seen, image.size) && `the model sees it resized to ${formatSize(seen)}`,
  ];
  const [cropX, cropY] = image.region;
  const area = boundsSize(image.region);
  const stages: TraceStage[] = [
    {
      space: 'model-answer',
      label: 'Model answer',
      value: numbers,
      size: range === 'pixels' ? seen : { width: range, height: range },
      factor: null,
      formula: `a ${isBox ? 'box' : 'point'} in ${describeConvention({ ...convention, range })}`,
    },
    {
      ...inImage('Model image', isBox ? read : [left, top], reading.filter(Boolean).join('; ')),
      factor:
        range === 'pixels' ? { x: 1, y: 1 } : { x: (seen.width - 1) / range, y: (seen.height - 1) / range },
    },
  ];
  if (isBox && (right !== read[2] || bottom !== read[3])) {
    const formula = `clipped to the content, ${formatNumber(content.width)}×${formatNumber(content.height)}`;
    stages.push(inImage('Clipped box', [left, top, right, bottom], formula));
  }
  if (isBox) stages.push(inImage('Centre', [x, y], 'left + floor((width − 1) ÷ 2), both ends included'));
  stages.push({
    space: 'input',
    label: 'Input',
    value: [input.x, input.y],
    size: image.screen,
    factor: ratio(content, area),
    formula: `round(${scalingFormula(content, area)})${cropX || cropY ? ` + ${cropX}, ${cropY} for the crop` : ''}`,
  });
  return { ...completeTrace(stages, input, geometry), image };
}

/** The model's box in input pixels. A point gives one pixel. */
export function answerBounds(conversion: Conversion): Bounds {
  const { x, y } = conversion.input;
  const box = boxAtStage(conversion, conversion.stages.length);
  return box ? (box.map(Math.round) as Box) : [x, y, x + 1, y + 1];
}

/** Causes that lie between a model's picture and its answer. */
import { planModelImage } from '../model-image';
import { resizeRules } from '../resizing';
import { formatNumber, formatSize, ratio, sameSize, scaleSize } from '../sizes';
import type { Size } from '../spaces';
import type { Cause, Variant } from './cause';
import { invert, scaling, type Mapping } from './mapping';
import { eitherWay } from './screen-causes';

const thousand = { width: 1000, height: 1000 };
const commonShrinks = [1.25, 1.5, 2, 2.5, 3, 4];

function paddings(screen: Size): Variant[] {
  const multiples = [28, 32].flatMap((padTo) =>
    [1, 2, 3].flatMap((shrink) => {
      const { content, size } = planModelImage(screen, { shrink, padTo });
      const { x, y } = ratio(size, content);
      const detail = `a ${formatSize(content)} picture was padded to ${formatSize(size)}`;
      return sameSize(content, size) ? [] : [{ detail, mapping: scaling(x, y) }];
    }),
  );
  const side = Math.max(screen.width, screen.height);
  const { x, y } = ratio({ width: side, height: side }, screen);
  const centred: Mapping = [x, 0, (screen.width * (1 - x)) / 2, 0, y, (screen.height * (1 - y)) / 2];
  const squares = [
    { detail: 'the picture was padded to a square', mapping: scaling(x, y) },
    { detail: 'the picture was centred in a square', mapping: centred },
  ];
  return [...multiples, ...squares].flatMap((variant) => [
    variant,
    { ...variant, mapping: invert(variant.mapping) },
  ]);
}

export const modelCauses: Cause[] = [
  {
    id: 'shrink',
    name: 'Shrink not undone',
    cure: 'Multiply the answer by screen size ÷ the size of the picture that was sent, exactly once.',
    variants: ({ screen, modelImage }) =>
      modelImage && !sameSize(modelImage, screen)
        ? eitherWay(modelImage, screen, `the ${formatSize(modelImage)} picture`)
        : commonShrinks.flatMap((shrink) => [
            { detail: `the picture was shrunk by ${shrink}`, mapping: scaling(1 / shrink) },
            { detail: `a shrink of ${shrink} was undone twice`, mapping: scaling(shrink) },
          ]),
  },
  {
    id: 'swapped',
    name: 'x and y swapped',
    cure: 'Read the answer in the model’s own order. Gemini gives y first.',
    variants: ({ screen: { width, height } }) => [
      { detail: 'pixels were read in the other order', mapping: [0, 1, 0, 1, 0, 0] },
      {
        detail: 'a normalised answer was read in the other order',
        mapping: [0, width / height, 0, height / width, 0, 0],
      },
    ],
  },
  {
    id: 'range-1000',
    name: '0–1000 against pixels',
    cure: 'Choose the family that matches the model’s range. Calibrating the model ("tapscope calibrate") measures it.',
    variants: ({ screen, modelImage }) => [
      ...eitherWay(thousand, screen, '0–1000'),
      ...eitherWay(thousand, modelImage ?? scaleSize(screen, 1 / 2), '0–1000').map(({ mapping }) => ({
        detail: `0–1000 was mixed up with pixels of a ${formatSize(modelImage ?? scaleSize(screen, 1 / 2))} picture`,
        mapping,
      })),
    ],
  },
  {
    id: 'range-1',
    name: '0–1 against pixels',
    cure: 'Multiply fractions by the screen’s width and height, exactly once.',
    variants: ({ screen }) => eitherWay({ width: 1, height: 1 }, screen, '0–1'),
  },
  {
    id: 'padding',
    name: 'Padding',
    cure: 'Read the answer against the padded size, and scale by the size of the content.',
    variants: ({ screen }) => paddings(screen),
  },
  {
    id: 'provider-resize',
    name: 'The provider resized the picture',
    cure: 'Send a size that the provider leaves alone. Calibrating the model ("tapscope calibrate") finds it.',
    variants: ({ screen }) => [
      ...Object.values(resizeRules).flatMap(({ label, apply }) => {
        const seen = apply(screen);
        const { x, y } = ratio(screen, seen);
        const detail = `the model saw ${formatSize(seen)}, as with ${label}`;
        return sameSize(seen, screen) ? [] : [{ detail, mapping: scaling(x, y) }];
      }),
      {
        ranges: [[0.1, 0.98]],
        make: ([scale = 1]) => ({
          detail: `the model saw about ${formatSize(scaleSize(screen, scale))}, ${formatNumber(scale, 3)} of the size`,
          mapping: scaling(scale),
        }),
      },
    ],
  },
];

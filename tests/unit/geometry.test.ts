import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { convertAnswer } from '@main/agent/models/convert';
import { families, findFamily, guessFamilyName } from '@main/agent/models/families';
import { planPicture } from '@main/agent/models/picture';
import { answerBounds, traceAnswer } from '@shared/geometry/answer';
import { readAnswerNumbers } from '@shared/geometry/answer-numbers';
import { centre, contains } from '@shared/geometry/bounds';
import * as display from '@shared/geometry/display';
import { planModelImage, searchRegion } from '@shared/geometry/model-image';
import { resizeRules } from '@shared/geometry/resizing';
import { point, type DisplayGeometry, type Rotation } from '@shared/geometry/spaces';
import { formatStageValue, traceInputPoint, traceUnitPoint, traceViewPoint } from '@shared/geometry/trace';
import { inputToVideo, inputToView, videoContent } from '@shared/geometry/view';

const phone = display.plainGeometry({ width: 1080, height: 2400 }, 480);
const land = (family: string, answer: unknown, shrink = 1) =>
  convertAnswer(findFamily(family), { answer, geometry: phone, shrink });

const size = fc.record({
  width: fc.integer({ min: 240, max: 4000 }),
  height: fc.integer({ min: 240, max: 4000 }),
});
const pixelOnScreen = size.chain((screen) =>
  fc.record({
    screen: fc.constant(screen),
    at: fc.tuple(fc.nat(screen.width - 1), fc.nat(screen.height - 1)).map(([x, y]) => point('input', x, y)),
  }),
);
const holds = <T>(property: fc.IProperty<T>, numRuns = 300) => fc.assert(property, { seed: 1, numRuns });

describe('round trips', () => {
  test('through view, whatever the video size', () =>
    holds(
      fc.property(pixelOnScreen, size, size, ({ screen, at }, view, video) => {
        const frame = { view, video, geometry: display.plainGeometry(screen) };
        expect(traceViewPoint(inputToView(at, screen, view), frame).input).toEqual(at);
      }),
    ));

  test('through unit, even as the readout prints it', () =>
    holds(
      fc.property(pixelOnScreen, ({ screen, at }) => {
        const geometry = display.plainGeometry(screen);
        const stage = traceInputPoint(at, geometry).stages.find(({ space }) => space === 'unit')!;
        const [x, y] = formatStageValue(stage).split(',').map(Number);
        expect(traceUnitPoint(point('unit', x!, y!), geometry).input).toEqual(at);
      }),
    ));

  test('through dp exactly, and through whole dp to within half of one', () =>
    holds(
      fc.property(pixelOnScreen, fc.integer({ min: 120, max: 640 }), ({ screen, at }, density) => {
        expect(display.dpToPixels(display.inputToDp(at, density).y, density)).toBeCloseTo(at.y, 6);
        const rounded = display.roundThroughDp(at, screen, density).input;
        expect(Math.abs(rounded.y - at.y)).toBeLessThanOrEqual(density / 320 + 0.5);
      }),
    ));

  test('through the panel, in every rotation and under an override of any shape (AirtestIDE 325)', () =>
    holds(
      fc.property(
        pixelOnScreen,
        fc.constantFrom<Rotation>(0, 1, 2, 3),
        fc.nat(900),
        fc.nat(900),
        ({ screen, at }, rotation, wider, taller) => {
          const [width, height] =
            rotation % 2 ? [screen.height, screen.width] : [screen.width, screen.height];
          const panel = { width: width + 2 * wider, height: height + 2 * taller };
          const geometry: DisplayGeometry = { ...display.plainGeometry(screen), rotation, panel };
          expect(display.panelToInput(display.inputToPanel(at, geometry), geometry)).toEqual(at);
        },
      ),
    ));

  test.each(families)('through the image and the answer of $name, whole or cropped', (family) =>
    holds(
      fc.property(pixelOnScreen, fc.constantFrom(1, 1.5, 2), fc.boolean(), ({ screen, at }, shrink, deep) => {
        const region = deep ? searchRegion([at.x, at.y, at.x + 1, at.y + 1], screen) : undefined;
        const image = planPicture({ family, shrink, maxLongSide: null }, screen, region);
        const [left, top, right, bottom] = image.region;
        const step = [(right - left) / image.content.width, (bottom - top) / image.content.height] as const;
        const { range, order } = family.convention;
        const say = (pixel: number, side: number) =>
          typeof range === 'number' ? (pixel * range) / (side - 1) : pixel;
        const x = say(Math.floor((at.x - left) / step[0]), image.size.width);
        const y = say(Math.floor((at.y - top) / step[1]), image.size.height);
        // Kimi's two ranges overlap in the first pixel.
        fc.pre(x > 1 || y > 1);
        const { input } = traceAnswer(
          order === 'xy' ? [x, y] : [y, x],
          family.convention,
          image,
          display.plainGeometry(screen),
        );
        expect(Math.abs(input.x - at.x)).toBeLessThanOrEqual(step[0] + 0.5);
        expect(Math.abs(input.y - at.y)).toBeLessThanOrEqual(step[1] + 0.5);
      }),
      40,
    ),
  );

  test('the centre of any bounds lies inside them', () =>
    holds(
      fc.property(fc.integer({ min: -50, max: 50 }), fc.integer({ min: 1, max: 9 }), (start, length) => {
        const bounds = [start, start, start + length, start + length] as const;
        expect(contains(bounds, centre(bounds))).toBe(true);
      }),
    ));
});

test('a quarter turn puts the top left of the picture at the top right of the panel', () => {
  const turned: DisplayGeometry = { ...phone, input: { width: 2400, height: 1080 }, rotation: 1 };
  expect(display.inputToPanel(point('input', 0, 0), turned)).toMatchObject({ x: 1079, y: 0 });
  expect(display.inputToPanel(point('input', 0, 0), { ...turned, rotation: 3 })).toMatchObject({
    x: 0,
    y: 2399,
  });
});

test('points off the screen are refused', () => {
  for (const x of [-1, 1080, NaN])
    expect(() => traceInputPoint(point('input', x, 5), phone)).toThrow('outside');
  for (const x of [-0.1, 1.01, NaN])
    expect(() => traceUnitPoint(point('unit', x, 0), phone)).toThrow('outside');
  expect(traceUnitPoint(point('unit', 1, 1), phone).input).toMatchObject({ x: 1079, y: 2399 });
});

describe('answers', () => {
  test('a gpt-5 box at shrink 2 passes through every stage', () => {
    expect(land('gpt-5', [90, 300, 210, 420], 2).stages.map(({ label, value }) => [label, value])).toEqual([
      ['Model answer', [90, 300, 210, 420]],
      ['Model image', [90, 300, 210, 420]],
      ['Centre', [150, 360]],
      ['Input', [300, 720]],
      ['dp', [100, 240]],
      ['Unit', [300 / 1080, 0.3]],
      ['Panel', [300, 720]],
    ]);
  });

  test.each([
    ['qwen3-vl', [100, 200, 300, 400], [216, 720]],
    ['qwen3.6', [1000, 1000], [1079, 2399]],
    ['gemini', [200, 100, 400, 300], [216, 720]],
    ['gemini', { x: 100, y: 200 }, [108, 480]],
    ['kimi', [0.5, 0.25], [540, 600]],
    ['kimi', [1, 700], [1, 700]],
    ['claude', [1079, 2399], [1079, 2399]],
    ['gpt-5', [0, 0, 1080, 2400], [539, 1199]],
    ['qwen2.5-vl', [1060, 2380, 1091, 2407], [1069, 2389]],
    ['ui-tars-1.5', '(546,1204)', [540, 1200]],
    ['auto-glm', [500, 500], [540, 1200]],
  ])('%s reads %j as %j', (family, answer, expected) => expect(land(family, answer).input).toEqual(expected));

  test.each(
    [
      { bbox: [1, 2, 3, 4] },
      { bbox_2d: ['1', '2', '3', '4'], label: 'Row 9' },
      [{ bbox_2d: [1, 2, 3, 4], label: 'Row 9' }],
      { locate: { prompt: 'Row 9', bbox: [[1, 2, 3, 4]] } },
      [
        [1, 2],
        [3, 4],
      ],
      ['1 2', '3,4'],
      '"[1, 2, 3, 4]"',
      'Step 7:\n```json\n[{"bbox_2d": [1, 2, 3, 4], "label": "Row 9"}]\n```',
      "{'bbox': [1, 2, 3, 4}",
      '<bbox>1 2 3 4</bbox> of 5',
      "click(start_box='<|box_start|>(1,2),(3,4)<|box_end|>')",
      'x1=1 y1=2 x2=3 y2=4',
    ].map((answer) => [answer]),
  )('%j is a box', (answer) => expect(readAnswerNumbers(answer)).toEqual([1, 2, 3, 4]));

  test.each([
    [[1, 2, 3], '3 numbers'],
    [
      [
        [1, 2, 3, 4],
        [5, 6, 7, 8],
      ],
      '8 numbers',
    ],
    [[1, null, 3, 'four'], 'not a finite'],
    ['[1, NaN]', 'not a finite'],
    ['[1, "a", 3, "b"]', 'not a finite'],
    ['[1e999, 2]', 'not a finite'],
    [{ bbox: [] }, 'no point or box'],
    ['I cannot see it', 'no point or box'],
    ['{'.repeat(90_000), 'no point or box'],
    ['1'.repeat(200_000), 'longer than'],
  ])('unreadable answer %# is refused', (answer, message) =>
    expect(() => readAnswerNumbers(answer)).toThrow(message),
  );

  test.each([
    [
      'pixels from a 0–1000 family (Qwen3-VL 1855)',
      'qwen3-vl',
      [400, 1800, 600, 1900],
      /beyond 1000.*would fit pixels, x first/,
    ],
    ['fractions from a pixel family', 'gpt-5', [0.4, 0.5], /would fit 0–1, x first/],
    ['y first', 'gpt-5', [2000, 300], /would fit pixels, y first/],
    ['a width and a height', 'gpt-5', [500, 900, 80, 40], /inverted.*a corner, a width and a height/],
    ['a negative value', 'gpt-5', [-5, 10], /negative.*no known convention/],
    ['a point in the padding', 'qwen2.5-vl', [1085, 100], /wholly in the padding/],
  ])('%s: refused', (_, family, answer, message) => expect(() => land(family, answer)).toThrow(message));

  test('a crop is enlarged twice, and its answer maps back', () => {
    const image = planModelImage(phone.input, { region: [400, 1000, 800, 1300], shrink: 0.5 });
    expect(image.size).toEqual({ width: 800, height: 600 });
    const conversion = traceAnswer([100, 200, 199, 299], { order: 'xy', range: 'pixels' }, image, phone);
    expect(conversion.input).toMatchObject({ x: 475, y: 1125 });
    expect(answerBounds(conversion)).toEqual([450, 1100, 500, 1150]);
  });

  test('rounding through dp is shown beside the exact point', () => {
    expect(land('gpt-5', [301, 722]).throughDp).toMatchObject({ dp: [100, 241], input: [300, 723] });
  });
});

test.each([
  ['openai-low', 230, 512],
  ['openai-tiles', 768, 1706],
  ['openai-high', 922, 2048],
  ['claude', 706, 1568],
  ['claude-4.7', 1080, 2400],
  ['qwen', 1092, 2408],
] as const)('%s makes 1080×2400 about %i×%i', (rule, width, height) => {
  const seen = resizeRules[rule].apply(phone.input);
  expect(Math.abs(seen.width - width) + Math.abs(seen.height - height)).toBeLessThanOrEqual(1);
});

test('a family that answers in pixels is sent a size within every published limit (mobilerun 350)', () =>
  holds(
    fc.property(
      size,
      fc.constantFrom('gpt-5', 'claude', 'qwen2.5-vl', 'ui-tars-1.5', 'kimi', 'custom'),
      (screen, name) => {
        const { width, height } = planPicture(
          { family: findFamily(name), shrink: 1, maxLongSide: null },
          screen,
        ).size;
        expect(Math.max(width, height)).toBeLessThanOrEqual(1568);
        expect(Math.min(width, height)).toBeLessThanOrEqual(768);
        expect(Math.ceil(width / 28) * Math.ceil(height / 28)).toBeLessThanOrEqual(1568);
        if (/qwen|tars/.test(name))
          expect([width % 28, height % 28, width * height <= 1_003_520]).toEqual([0, 0, true]);
      },
    ),
    100,
  ));

test.each([
  ['Qwen/Qwen2.5-VL-3B-Instruct', 'qwen2.5-vl'],
  ['qwen2.5vl:7b', 'qwen2.5-vl'],
  ['UI-TARS-1.5-7B', 'ui-tars-1.5'],
  ['doubao-1.5-ui-tars-250328', 'vlm-ui-tars'],
  ['autoglm-phone', 'auto-glm'],
  ['glm-4.6v', 'glm-v'],
  ['llava', 'custom'],
])('%s belongs to %s', (name, family) => expect(guessFamilyName(name)).toBe(family));

test('from Android 14 the display lies between bars in the video, and its points are exact', () => {
  const [input, video] = [
    { width: 1080, height: 2340 },
    { width: 736, height: 1600 },
  ];
  const content = videoContent(video, { input, letterboxed: true });
  expect(content).toEqual({ left: 0, top: 2, width: 736, height: 1595 });
  expect(
    videoContent({ width: 456, height: 1024 }, { input: { width: 1344, height: 2992 }, letterboxed: true }),
  ).toEqual({ left: 0, top: 4, width: 456, height: 1015 });
  expect(videoContent(video, { input })).toEqual({ left: 0, top: 0, ...video });
  expect(inputToVideo(point('input', 0, 0), input, content)).toMatchObject({ x: 0, y: 2 });
});

import { z } from 'zod';
import type { FlowStep, FlowTarget } from '../flow';
import { findName, LineError, withoutNulls, type Item } from './document';
import type { Reader } from './fit';
import { midsceneLocation } from './midscene-values';
import { entriesOf, fieldsOf, verbEntry } from './step-head';

type Steps = Array<Omit<FlowStep, 'line'>>;

interface Verb {
  shape: z.ZodObject;
  /** The key that the verb's own text stands for. */
  main: string;
  steps(fields: unknown, line: number): Steps;
}

function verbOf<Shape extends z.ZodRawShape>(
  main: keyof Shape & string,
  shape: Shape,
  steps: (fields: z.input<z.ZodObject<Shape>>, line: number) => Steps,
): Verb {
  return { main, shape: z.strictObject(shape), steps };
}

const text = z.string().optional();
const flag = z.boolean().optional();
const positive = z.number().gt(0).optional();
const duration = z.int().min(1).max(60_000).optional();
const timeout = z.int().min(1).max(600_000).optional();
const direction = z.enum(['down', 'up', 'left', 'right']).optional();
const locateOptions = { prompt: text, context: text, deepLocate: flag, deepThink: flag, cacheable: flag };
const place = z.union([z.string(), z.strictObject(locateOptions)]).optional();
const locating = { ...locateOptions, locate: place };
// The model always gets the picture and the tree.
const reading = {
  prompt: z.string().min(1),
  name: text,
  context: text,
  domIncluded: z.unknown().optional(),
  screenshotIncluded: flag,
};

type Locating = z.input<z.ZodObject<typeof locating>>;

function targetOf({ prompt, locate, deepLocate, deepThink }: Locating): FlowTarget | undefined {
  const inner = typeof locate === 'string' ? { prompt: locate } : locate;
  const describe = (inner?.prompt ?? prompt)?.trim();
  const deep = deepLocate ?? deepThink ?? inner?.deepLocate ?? inner?.deepThink;
  return describe ? { describe, deep, context: inner?.context } : undefined;
}

function needed<Value>(value: Value | undefined, line: number, what: string): Value {
  if (value === undefined) throw new LineError(line, `This step needs ${what}.`);
  return value;
}

const elementOf = (fields: Locating, line: number): FlowTarget =>
  needed(targetOf(fields), line, 'a description of its element');

function touch(action: string): Verb {
  return verbOf('prompt', locating, (fields, line) => [
    { action, args: { target: elementOf(fields, line) } },
  ]);
}

/** A gesture that goes a distance in one of these directions. */
function gesture(action: string, ways: [string, string], args: (way: string) => object, ms?: number): Verb {
  return verbOf(
    'prompt',
    { ...locating, direction: z.enum(ways), distance: positive, duration },
    (fields) => [
      {
        action,
        args: {
          ...args(fields.direction),
          target: targetOf(fields),
          ms: fields.duration ?? ms,
          dp: fields.distance,
        },
      },
    ],
  );
}

function query(schema?: object): Verb {
  return verbOf('prompt', reading, ({ prompt, name }) => [
    { action: 'query', args: { question: prompt, schema }, saveAs: name ?? '' },
  ]);
}

function button(key: string): Verb {
  return verbOf('prompt', { prompt: text }, () => [{ action: 'key', args: { key } }]);
}

const act = verbOf(
  'prompt',
  { ...locateOptions, instruction: text, aiActionProgressTips: z.unknown().optional(), effort: text },
  (fields, line) => {
    const prompt = needed(fields.instruction || fields.prompt, line, 'a prompt');
    const locate = fields.deepLocate ? 'deep' : undefined;
    return [
      {
        action: 'ai',
        args: {
          prompt,
          locate,
          context: fields.context,
          cache: fields.cacheable === false ? false : undefined,
        },
      },
    ];
  },
);

const input = verbOf(
  'prompt',
  {
    ...locating,
    value: text,
    mode: z.enum(['replace', 'clear', 'typeOnly', 'append']).optional(),
    autoDismissKeyboard: flag,
    // How the keys are sent is ours to choose, and the text is read back.
    inputStrategy: text,
    keyboardTypeDelay: z.number().optional(),
  },
  (fields, line) => {
    const given = fields.locate ? fields.prompt || (fields.value ?? fields.prompt) : fields.value;
    const typed = fields.mode === 'clear' ? '' : needed(given, line, '"value"');
    const mode = fields.mode === 'typeOnly' || fields.mode === 'append' ? 'append' : 'replace';
    const args = { text: typed, mode, target: targetOf(fields) };
    return [{ action: 'input', args, closeKeyboard: fields.autoDismissKeyboard }];
  },
);

const keyboardPress = verbOf('prompt', { ...locating, keyName: text }, (fields, line) => {
  const target = fields.locate || fields.keyName ? targetOf(fields) : undefined;
  const key = needed(fields.keyName ?? fields.prompt, line, '"keyName"');
  return [...(target ? [{ action: 'tap', args: { target } }] : []), { action: 'key', args: { key } }];
});

const ends = {
  scrollToBottom: 'down',
  scrollToTop: 'up',
  scrollToLeft: 'left',
  scrollToRight: 'right',
  untilBottom: 'down',
  untilTop: 'up',
  untilLeft: 'left',
  untilRight: 'right',
};

const scrollType = z.enum(['singleAction', 'once', ...Object.keys(ends)]).optional();

const scroll = verbOf('prompt', { ...locating, direction, scrollType, distance: positive }, (fields) => {
  const target = targetOf(fields);
  const end = new Map(Object.entries(ends)).get(fields.scrollType ?? '');
  if (end) return [{ action: 'scroll-until', args: { direction: end, target } }];
  return [{ action: 'scroll', args: { direction: fields.direction ?? 'down', target, dp: fields.distance } }];
});

const repeat = z.int().min(1, 'Swiping without end is not supported: give a count').max(100).optional();

const swipe = verbOf(
  'start',
  { start: place, end: place, context: text, direction, distance: positive, duration, repeat },
  (fields, line) => {
    const [from, to] = [targetOf({ locate: fields.start }), targetOf({ locate: fields.end })];
    const ms = fields.duration ?? 300;
    const step = to
      ? { action: 'drag', args: { from: from ?? { unit: [0.5, 0.5] }, to, ms } }
      : {
          action: 'swipe',
          args: {
            direction: needed(fields.direction, line, '"direction" or "end"'),
            target: from,
            ms,
            dp: fields.distance,
          },
        };
    return Array.from({ length: fields.repeat ?? 1 }, () => step);
  },
);

const longPress = verbOf('prompt', { ...locating, duration }, (fields, line) => [
  { action: 'long-press', args: { target: elementOf(fields, line), ms: fields.duration } },
]);

const drag = verbOf('from', { from: place, to: place }, (fields, line) => {
  const [from, to] = [fields.from, fields.to].map((locate) =>
    needed(targetOf({ locate }), line, '"from" and "to"'),
  );
  return [{ action: 'drag', args: { from, to } }];
});

const clear = verbOf('prompt', locating, (fields) => [
  { action: 'input', args: { text: '', mode: 'replace', target: targetOf(fields) } },
]);

const capture = verbOf('title', { title: text, content: text }, ({ title, content }) => [
  { action: 'capture', args: { title: [title, content].filter(Boolean).join(': ') || undefined } },
]);

const uri = { uri: z.string().min(1), name: text };

/** Each verb under the name that scripts use, then under the name of its action in Midscene. */
const verbs = new Map<string, Verb>(
  Object.entries({
    'ai aiAct aiAction': act,
    'aiTap Tap': touch('tap'),
    'aiDoubleClick DoubleClick': touch('double-tap'),
    'aiLongPress LongPress': longPress,
    'aiClearInput ClearInput': clear,
    'aiInput Input': input,
    'aiKeyboardPress KeyboardPress': keyboardPress,
    'aiScroll Scroll': scroll,
    'aiDragAndDrop DragAndDrop': drag,
    'aiPinch Pinch': gesture('pinch', ['in', 'out'], (way) => ({ scale: way === 'out' ? 2 : 0.5 })),
    'aiSwipe Swipe': swipe,
    CursorMove: verbOf('direction', { direction: z.enum(['left', 'right']), times: repeat }, (fields) =>
      Array.from({ length: fields.times ?? 1 }, () => ({
        action: 'key',
        args: { key: `DPAD_${fields.direction.toUpperCase()}` },
      })),
    ),
    PullGesture: gesture('swipe', ['up', 'down'], (way) => ({ direction: way }), 800),
    aiAssert: verbOf('prompt', { ...reading, errorMessage: text }, ({ prompt, errorMessage, name }) => [
      { action: 'judge', args: { statement: prompt }, message: errorMessage, saveAs: name },
    ]),
    aiWaitFor: verbOf(
      'prompt',
      { ...reading, timeout, timeoutMs: timeout, checkIntervalMs: timeout },
      (fields) => [
        {
          action: 'judge',
          args: { statement: fields.prompt, timeoutMs: fields.timeout ?? fields.timeoutMs ?? 15_000 },
        },
      ],
    ),
    aiQuery: query(),
    aiBoolean: query({ type: 'boolean' }),
    aiNumber: query({ type: 'number' }),
    'aiString aiAsk': query({ type: 'string' }),
    aiLocate: verbOf('prompt', { ...locating, name: text }, (fields, line) => {
      const { describe, deep, context } = elementOf(fields, line);
      return [
        {
          action: 'locate',
          args: { description: describe, deep, context },
          saveAs: fields.name ?? '',
          present: midsceneLocation,
        },
      ];
    }),
    runAdbShell: verbOf('command', { command: z.string().min(1), timeout, name: text }, (fields) => [
      {
        action: 'shell',
        args: { line: fields.command, timeoutMs: fields.timeout },
        saveAs: fields.name ?? '',
      },
    ]),
    sleep: verbOf('timeMs', { timeMs: z.int().min(0).max(600_000) }, ({ timeMs }) => [
      { action: 'wait', args: { ms: timeMs } },
    ]),
    launch: verbOf('uri', uri, (fields) => [{ action: 'launch', args: { app: fields.uri } }]),
    terminate: verbOf('uri', uri, (fields) => [
      { action: 'stop-app', args: { app: fields.uri.split('/')[0] } },
    ]),
    'recordToReport logScreenshot': capture,
    AndroidBackButton: button('BACK'),
    AndroidHomeButton: button('HOME'),
    AndroidRecentAppsButton: button('APP_SWITCH'),
  }).flatMap(([names, each]) => names.split(' ').map((name): [string, Verb] => [name, each])),
);

export const midsceneVerbs = [...verbs.keys()].filter((name) => /^[a-z]|^Android/.test(name));

/** Background for the model, by the name of the call that it is for, or as `default`. */
export type Contexts = Record<string, string | undefined>;

/** Gives the background to whatever in the arguments goes to a model. */
function withContext(args: FlowStep['args'], context: string | undefined): FlowStep['args'] {
  if (!context) return args;
  const entries = Object.entries(args).map(([key, value]): [string, unknown] => {
    const target = value as FlowTarget | undefined;
    if (key === 'statement' || key === 'question') return [key, `${String(value)} (Background: ${context})`];
    if (key === 'context') return [key, value ?? context];
    return [key, target?.describe ? { ...target, context: target.context ?? context } : value];
  });
  return Object.fromEntries(entries);
}

/** A verb's options are its siblings, or lie inside it. */
export function readMidsceneItem(given: Item, reader: Reader, contexts: Contexts): FlowStep[] {
  const { line } = given;
  const entries = entriesOf(given, 'aiTap: the button');
  const first = verbEntry(entries, [...verbs.keys()]);
  const verb = first && verbs.get(first.verb);
  if (!first || !verb) {
    throw new LineError(
      line,
      `"${entries[0]?.key.slice(0, 100)}" is not supported. The Midscene steps that run are: ${midsceneVerbs.join(', ')}.`,
    );
  }
  const siblings = entries.filter(({ key }) => key !== first.key);
  const fields = fieldsOf(first, verb.main, siblings);
  const read = reader.fit(withoutNulls(fields), verb.shape, first.key);
  const call = findName(Object.keys(contexts), first.key.replace(/^(?!ai)/i, 'ai')) ?? 'default';
  // A prompt has the flow's own background.
  const context = verb === act ? undefined : ((read.context as string | undefined) ?? contexts[call]);
  return verb.steps(read, line).map((step) => ({ ...step, args: withContext(step.args, context), line }));
}

import { z } from 'zod';
import type { Located } from '@shared/commands/agent';
import { boundsSize } from '@shared/geometry/bounds';
import type { Bounds } from '@shared/geometry/spaces';
import { part, type FlowStep, type FlowTarget, type Part } from '../flow';
import { atLine, findName, LineError, withoutNulls, type Item } from './document';
import type { Reader } from './fit';
import { entriesOf, fieldsOf, flag, nested, number, text, verbEntry } from './step-head';

interface Verb {
  shape: z.ZodObject;
  /** The key that the verb's own text stands for. */
  main: string;
  translate(fields: unknown): Part | Part[];
}

function verbOf<Shape extends z.ZodRawShape>(
  main: keyof Shape & string,
  shape: Shape,
  translate: (fields: z.input<z.ZodObject<Shape>>) => Part | Part[],
): Verb {
  return { main, shape: z.strictObject(shape), translate };
}

const repeated = (step: Part, length = 1): Part[] => Array.from({ length }, () => step);

const positive = z.number().gt(0).optional();
const duration = z.int().min(1).max(60_000).optional();
const timeout = z.int().min(1).max(600_000).optional();
const repeat = z.int().min(1, 'Swiping without end is not supported: give a count').max(100).optional();
const direction = z.enum(['down', 'up', 'left', 'right']).optional();
const locateOptions = { prompt: text, context: text, deepLocate: flag, deepThink: flag, cacheable: flag };
const place = z.union([z.string(), z.strictObject(locateOptions)]).optional();
const locating = { ...locateOptions, locate: place };
// The model always gets the picture and the tree.
const shown = { domIncluded: nested, screenshotIncluded: flag };
const reading = { prompt: z.string().min(1), name: text, context: text, ...shown };
const uri = { uri: z.string().min(1), name: text };

type Locating = z.input<z.ZodObject<typeof locating>>;

function targetOf({ prompt, locate, deepLocate, deepThink }: Locating): FlowTarget | undefined {
  const inner = typeof locate === 'string' ? { prompt: locate } : locate;
  const describe = (inner?.prompt ?? prompt)?.trim();
  const deep = deepLocate ?? deepThink ?? inner?.deepLocate ?? inner?.deepThink;
  return describe ? { describe, deep, context: inner?.context } : undefined;
}

function needed<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`This step needs ${what}.`);
  return value;
}

const elementOf = (fields: Locating): FlowTarget => needed(targetOf(fields), 'a description of its element');

const touch = (action: string): Verb =>
  verbOf('prompt', locating, (fields) => part(action, { target: elementOf(fields) }));

const button = (key: string): Verb => verbOf('prompt', { prompt: text }, () => part('key', { key }));

const query = (schema?: object): Verb =>
  verbOf('prompt', reading, ({ prompt, name = '' }) =>
    part('query', { question: prompt, schema }, { saveAs: name }),
  );

/** A gesture that goes a distance in one of these directions. */
function gesture(action: string, ways: [string, string], args: (way: string) => object, ms?: number): Verb {
  const shape = { ...locating, direction: z.enum(ways), distance: positive, duration };
  return verbOf('prompt', shape, ({ direction: way, distance: dp, ...fields }) =>
    part(action, { ...args(way), target: targetOf(fields), ms: fields.duration ?? ms, dp }),
  );
}

const act = verbOf(
  'prompt',
  { ...locateOptions, instruction: text, aiActionProgressTips: nested, effort: text },
  ({ instruction, context, deepLocate, cacheable, ...fields }) => {
    const prompt = needed(instruction || fields.prompt, 'a prompt');
    const cache = cacheable === false ? false : undefined;
    return part('ai', { prompt, locate: deepLocate ? 'deep' : undefined, context, cache });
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
    keyboardTypeDelay: number,
  },
  (fields) => {
    const given = fields.locate ? fields.prompt || (fields.value ?? fields.prompt) : fields.value;
    const typed = fields.mode === 'clear' ? '' : needed(given, '"value"');
    const mode = fields.mode === 'typeOnly' || fields.mode === 'append' ? 'append' : 'replace';
    const args = { text: typed, mode, target: targetOf(fields) };
    return part('input', args, { closeKeyboard: fields.autoDismissKeyboard });
  },
);

const edges = Object.entries({ Bottom: 'down', Top: 'up', Left: 'left', Right: 'right' });
const ends = new Map(['scrollTo', 'until'].flatMap((word) => edges.map(([edge, way]) => [word + edge, way])));
const scrollType = z.enum(['singleAction', 'once', ...ends.keys()]).optional();

const swipe = verbOf(
  'start',
  { start: place, end: place, context: text, direction, distance: positive, duration, repeat },
  ({ start, end, duration: ms = 300, distance: dp, ...fields }) => {
    const [from, to] = [targetOf({ locate: start }), targetOf({ locate: end })];
    const step = to
      ? part('drag', { from: from ?? { unit: [0.5, 0.5] }, to, ms })
      : part('swipe', { direction: needed(fields.direction, '"direction" or "end"'), target: from, ms, dp });
    return repeated(step, fields.repeat);
  },
);

/** What `aiLocate` saves, in the shape that readers of a Midscene output file expect. */
function present({ by, node, conversion: { input: at } }: Located): object {
  const bounds: Bounds = by === 'tree' && node ? node.bounds : [at.x, at.y, at.x + 1, at.y + 1];
  return { center: [at.x, at.y], rect: { left: bounds[0], top: bounds[1], ...boundsSize(bounds) } };
}

/** Each verb under the name that scripts use, then under the name of its action in Midscene. */
const table: Record<string, Verb> = {
  'ai aiAct aiAction': act,
  'aiTap Tap': touch('tap'),
  'aiDoubleClick DoubleClick': touch('double-tap'),
  'aiLongPress LongPress': verbOf('prompt', { ...locating, duration }, (fields) =>
    part('long-press', { target: elementOf(fields), ms: fields.duration }),
  ),
  'aiClearInput ClearInput': verbOf('prompt', locating, (fields) =>
    part('input', { text: '', mode: 'replace', target: targetOf(fields) }),
  ),
  'aiInput Input': input,
  'aiKeyboardPress KeyboardPress': verbOf('prompt', { ...locating, keyName: text }, (fields) => {
    const target = fields.locate || fields.keyName ? targetOf(fields) : undefined;
    const press = part('key', { key: needed(fields.keyName ?? fields.prompt, '"keyName"') });
    return target ? [part('tap', { target }), press] : press;
  }),
  'aiScroll Scroll': verbOf(
    'prompt',
    { ...locating, direction, scrollType, distance: positive },
    (fields) => {
      const [target, end] = [targetOf(fields), ends.get(fields.scrollType ?? '')];
      if (end) return part('scroll-until', { direction: end, target });
      return part('scroll', { direction: fields.direction ?? 'down', target, dp: fields.distance });
    },
  ),
  'aiDragAndDrop DragAndDrop': verbOf('from', { from: place, to: place }, (fields) => {
    const [from, to] = [fields.from, fields.to].map((locate) =>
      needed(targetOf({ locate }), '"from" and "to"'),
    );
    return part('drag', { from, to });
  }),
  'aiPinch Pinch': gesture('pinch', ['in', 'out'], (way) => ({ scale: way === 'out' ? 2 : 0.5 })),
  'aiSwipe Swipe': swipe,
  CursorMove: verbOf('direction', { direction: z.enum(['left', 'right']), times: repeat }, (fields) =>
    repeated(part('key', { key: `DPAD_${fields.direction.toUpperCase()}` }), fields.times),
  ),
  PullGesture: gesture('swipe', ['up', 'down'], (way) => ({ direction: way }), 800),
  aiAssert: verbOf('prompt', { ...reading, errorMessage: text }, ({ prompt, errorMessage, name }) =>
    part('judge', { statement: prompt }, { message: errorMessage, saveAs: name }),
  ),
  aiWaitFor: verbOf(
    'prompt',
    { ...reading, timeout, timeoutMs: timeout, checkIntervalMs: timeout },
    (fields) =>
      part('judge', { statement: fields.prompt, timeoutMs: fields.timeout ?? fields.timeoutMs ?? 15_000 }),
  ),
  aiQuery: query(),
  aiBoolean: query({ type: 'boolean' }),
  aiNumber: query({ type: 'number' }),
  'aiString aiAsk': query({ type: 'string' }),
  aiLocate: verbOf('prompt', { ...locating, name: text }, (fields) => {
    const { describe, deep, context } = elementOf(fields);
    return part('locate', { description: describe, deep, context }, { saveAs: fields.name ?? '', present });
  }),
  runAdbShell: verbOf('command', { command: z.string().min(1), timeout, name: text }, (fields) =>
    part('shell', { line: fields.command, timeoutMs: fields.timeout }, { saveAs: fields.name ?? '' }),
  ),
  sleep: verbOf('timeMs', { timeMs: z.int().min(0).max(600_000) }, ({ timeMs: ms }) => part('wait', { ms })),
  launch: verbOf('uri', uri, (fields) => part('launch', { app: fields.uri })),
  terminate: verbOf('uri', uri, (fields) => part('stop-app', { app: fields.uri.split('/')[0] })),
  'recordToReport logScreenshot': verbOf('title', { title: text, content: text }, ({ title, content }) =>
    part('capture', { title: [title, content].filter(Boolean).join(': ') || undefined }),
  ),
  AndroidBackButton: button('BACK'),
  AndroidHomeButton: button('HOME'),
  AndroidRecentAppsButton: button('APP_SWITCH'),
};

const verbs = new Map(
  Object.entries(table).flatMap(([names, verb]) => names.split(' ').map((name) => [name, verb] as const)),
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
  const parts = [atLine(line, () => verb.translate(read))].flat();
  return parts.map((step) => ({ ...step, args: withContext(step.args, context), line }));
}

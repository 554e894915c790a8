import { z } from 'zod';
import { checkSchema, describeStep, targetSchema, type StepResult, type Target } from '../steps';
import { shorten } from '../text';
import { selectorSchema } from '../tree/selector';
import { describeCheck, type Wording } from '../wording';
import type { Audience, CommandSpec, None, Risk, Strict, Traits } from './spec';

export const maxTextLength = 100_000;

/** The arguments that hold a target, in the order of `StepResult.targets` and `StepOptions.vision`. */
export const targetKeys = ['target', 'from', 'to'] as const;

export const check = checkSchema.optional().describe('What must hold afterwards');
const target = targetSchema.describe('The element or point');
const area = targetSchema.optional().describe('Where; by default the middle of the screen');
export const direction = z.enum(['up', 'down', 'left', 'right']);
const duration = (fallback: number): z.ZodDefault<z.ZodInt> =>
  z.int().min(1).max(60_000).default(fallback).describe('How long it takes, in milliseconds');

export type Direction = z.infer<typeof direction>;

const conditions = {
  textPresent: checkSchema.shape.textPresent,
  textAbsent: checkSchema.shape.textAbsent,
  package: checkSchema.shape.package,
  element: checkSchema.shape.element,
  state: checkSchema.shape.state,
};

const flag = z.boolean().optional();
const dp = z.number().gt(0).optional().describe('How far, in density-independent pixels');

export type ActionSpec<Shape extends z.ZodRawShape, More extends z.ZodRawShape> = CommandSpec<
  Strict<Shape>,
  StepResult
> & { flow: { args: Strict<Shape & More> } };

export interface Declaration<Shape extends z.ZodRawShape, More extends z.ZodRawShape>
  extends Traits, Pick<CommandSpec, 'tool'> {
  args: Shape;
  /** Further arguments that only flows give, or wider forms of those above. */
  inFlows?: More;
  caption?(this: void, args: z.output<Strict<Shape & More>>, say: Wording): string;
  sample?: z.input<Strict<Shape>>;
  /** The argument that needs no name, on the command line and in a flow. */
  main?: keyof Shape & string;
  verb?: string;
  risk?: Risk;
  offeredTo?: Audience[];
}

export const stepPresentation = { text: describeStep, failed: ({ status }: StepResult) => status !== 'done' };

export function defineAction<Shape extends z.ZodRawShape, More extends z.ZodRawShape = None>(
  name: string,
  description: string,
  declaration: Declaration<Shape, More>,
): ActionSpec<Shape, More> {
  const {
    args,
    inFlows,
    caption,
    sample,
    main,
    verb,
    tool,
    risk = 'input',
    offeredTo,
    ...traits
  } = declaration;
  return {
    name,
    description,
    args: z.strictObject(args),
    risk,
    offeredTo: offeredTo ?? ['planner', 'api', 'cli'],
    traits: { step: true, ...traits },
    caption: caption as CommandSpec['caption'],
    sample,
    tool,
    flow: { verb, args: z.strictObject({ ...args, ...inFlows }) as Strict<Shape & More> },
    cli: { positionals: main && [main], ...stepPresentation },
  };
}

/** The command line has shorter forms of these: see `action-shorthands.ts`. */
const press = { offeredTo: ['planner', 'api'] satisfies Audience[], aims: true, activates: true };

export const tap = defineAction('tap', 'Tap an element or a point', {
  args: { target, check },
  inFlows: { times: z.int().min(1).max(1000).optional(), delayMs: z.number().min(0).optional() },
  caption: (args, say) => `Tap ${say.target(args.target)}${args.times ? ` ${args.times} times` : ''}`,
  sample: { target: { text: 'Sign in' } },
  tool: {},
  clicks: true,
  ...press,
});

export const doubleTap = defineAction('double-tap', 'Tap twice in quick succession', {
  args: { target, check },
  caption: (args, say) => `Double-tap ${say.target(args.target)}`,
  sample: { target: { text: 'Photo' } },
  tool: {},
  ...press,
});

export const longPress = defineAction('long-press', 'Touch and hold', {
  args: { target, ms: duration(800), check },
  caption: (args, say) => `Long-press ${say.target(args.target)}`,
  sample: { target: { text: 'Photo' } },
  tool: { defaults: { ms: 600 } },
  ...press,
});

export const drag = defineAction(
  'drag',
  'Drag from one element or point to another, and let go without a fling',
  {
    args: {
      from: target,
      to: target,
      ms: duration(600),
      holdMs: z.int().min(0).max(60_000).default(0).describe('Hold this long first, to pick the element up'),
      check,
    },
    caption: ({ from, to }, say) => `Drag ${say.target(from, 'from ')} to ${say.target(to, '')}`,
    sample: { from: { text: 'Photo' }, to: { text: 'Album' } },
    tool: { defaults: { ms: 300 } },
    activates: true,
  },
);

export const swipe = defineAction('swipe', 'Flick a finger in a direction, as for a page or a card', {
  args: {
    direction: direction.describe('The way the finger moves'),
    target: area,
    distance: z.number().gt(0).max(1).default(0.6).describe('As a share of the screen'),
    ms: duration(200),
    check,
  },
  inFlows: { dp },
  caption: (args, say) => `Swipe ${args.target ? `${say.target(args.target)} ` : ''}${args.direction}`,
  sample: { direction: 'left' },
  main: 'direction',
  // "Slide to pay" is worked by a swipe.
  activates: true,
});

export const pinch = defineAction('pinch', 'Zoom with two fingers', {
  args: {
    scale: z.number().min(0.1).max(10).describe('Above 1 zooms in, below 1 zooms out'),
    target: area,
    ms: duration(400),
    check,
  },
  inFlows: { dp },
  caption: ({ scale }) => `Pinch to zoom ${scale < 1 ? 'out' : 'in'}`,
  sample: { scale: 2 },
  main: 'scale',
});

export const scroll = defineAction('scroll', 'Scroll a list or page', {
  args: {
    direction: direction.default('down').describe('"down" shows what is further down'),
    pages: z.number().gt(0).max(50).default(0.7).describe('How far, in screens'),
    target: area,
    check,
  },
  inFlows: { dp },
  caption: (args) => `Scroll ${args.direction}`,
  sample: { direction: 'down' },
  main: 'direction',
  tool: { defaults: { pages: 1 } },
});

/** What a search is for. Null for the end of the list. */
export function soughtBy({
  element,
  text,
  id,
}: Pick<Target, 'text' | 'id'> & { element?: Target }): Target | null {
  return element ?? ((text ?? id) ? { text, id } : null);
}

export const scrollUntil = defineAction(
  'scroll-until',
  'Scroll until a text is on the screen, or with no text to the end of the list',
  {
    args: {
      text: z.string().min(1).optional().describe('The label to bring into view'),
      id: z.string().min(1).optional().describe('The resource id to bring into view'),
      direction: direction.default('down').describe('"down" shows what is further down'),
      maxScrolls: z.int().min(1).max(500).default(40).describe('Give up after this many'),
      target: area,
      check,
    },
    inFlows: {
      element: selectorSchema.optional(),
      timeoutMs: z
        .number()
        .min(0)
        .optional()
        .describe('Go on this long, at the end too, where more may be loaded'),
      flingMs: z.number().gt(0).optional().describe('Each stroke takes this long, and lets go while moving'),
      whole: flag.describe('All of the element must be on the screen'),
      asserts: flag.describe('Finding it counts as a check of the flow'),
      centre: flag.describe('Bring it to the middle'),
    },
    caption: (args, say) => {
      const sought = soughtBy(args);
      return `Scroll ${args.direction} to ${sought ? say.target(sought) : 'the end'}`;
    },
    sample: { text: 'About' },
    main: 'text',
    needsTree: true,
    searches: true,
  },
);

export const wheel = defineAction('wheel', 'Turn the mouse wheel', {
  args: {
    notches: z
      .number()
      .min(-100)
      .max(100)
      .refine((turn) => turn !== 0, 'Give a number other than 0')
      .describe('Positive is down'),
    target: area,
    check,
  },
  caption: ({ notches }) => `Turn the wheel ${notches < 0 ? 'up' : 'down'} by ${Math.abs(notches)}`,
  sample: { notches: 3 },
  main: 'notches',
  offeredTo: ['api', 'cli', 'flow'],
  tool: {},
});

function typingCaption({ text, target: field }: { text: string; target?: Target }, say: Wording): string {
  const named = field && say.target(field, 'the field at ');
  if (text === '') return `Clear ${named ?? 'the field'}`;
  return `Type ${say.quote(shorten(text, 60))}${named ? ` into ${named}` : ''}`;
}

const typingOptions = {
  submit: flag.describe('Press Enter afterwards'),
  secret: flag.describe('Mask the text in logs, as for a password field'),
  check,
};

export const input = defineAction(
  'input',
  'Type into a text field. With no target, into the field that has focus',
  {
    args: {
      text: z.string().max(maxTextLength).describe('What to type'),
      mode: z.enum(['replace', 'append']).describe('Replace what the field holds, or add to its end'),
      target: targetSchema.optional().describe('The field'),
      ...typingOptions,
    },
    caption: typingCaption,
    sample: { text: 'ada@example.com', mode: 'replace', target: { text: 'Email' } },
    main: 'text',
    tool: { name: 'text', defaults: { mode: 'append' } },
    aims: true,
    activates: true,
    types: true,
  },
);

export const typeText = defineAction('type', 'Type into whatever has focus, at the cursor', {
  args: { text: z.string().min(1).max(maxTextLength).describe('What to type'), ...typingOptions },
  inFlows: {
    text: z.string().max(maxTextLength),
    once: flag.describe('Try no second route, and only warn if the field then holds other text'),
  },
  caption: typingCaption,
  main: 'text',
  offeredTo: ['cli', 'flow'],
  types: true,
});

export const key = defineAction('key', 'Press a key such as BACK, HOME, ENTER or APP_SWITCH', {
  args: { key: z.string().min(1).max(100).describe('A key name or code'), check },
  caption: (args, say) => `Press ${say.key(args.key)}`,
  sample: { key: 'BACK' },
  main: 'key',
  tool: {},
});

const app = z.string().min(1).max(8000).describe('The name or package of an installed app');
const onApp = { main: 'app', anyScreen: true, namesApp: true } as const;

export const launch = defineAction('launch', 'Open an app', {
  args: { app, check },
  inFlows: { extras: z.record(z.string(), z.unknown()).optional() },
  caption: (args, say) => `Open ${say.foreign(args.app)}`,
  sample: { app: 'Settings' },
  tool: {},
  opensApp: true,
  ...onApp,
});

export const stopApp = defineAction('stop-app', 'Force an app to stop', {
  args: { app, check },
  caption: (args, say) => `Stop ${say.foreign(args.app)}`,
  sample: { app: 'Settings' },
  ...onApp,
});

export const wait = defineAction('wait', 'Do nothing for a while', {
  args: { ms: z.int().min(0).max(600_000).describe('Milliseconds'), check },
  caption: ({ ms }) => `Wait ${ms / 1000} s`,
  sample: { ms: 1000 },
  main: 'ms',
  risk: 'read',
  tool: {},
});

const checking = { risk: 'read', main: 'textPresent', checks: true } as const;

export const assert = defineAction(
  'assert',
  'Check now that a text is present or absent, an app is in front, or an element is in a state',
  {
    args: conditions,
    inFlows: { timeoutMs: z.number().min(0).optional() },
    caption: (args, say) => `Check that ${describeCheck(args, say).join(' and ')}`,
    sample: { textPresent: 'Connected' },
    seeks: true,
    passive: true,
    ...checking,
  },
);

export const waitFor = defineAction(
  'wait-for',
  'Wait until a text is present or absent, an app is in front, or an element is in a state',
  {
    args: { ...conditions, timeoutMs: z.int().min(0).max(600_000).default(15_000).describe('Milliseconds') },
    caption: (args, say) => `Wait until ${describeCheck(args, say).join(' and ')}`,
    sample: { textPresent: 'Order placed' },
    ...checking,
  },
);

export const shell = defineAction('shell', 'Run a raw shell line on the phone. It always needs approval', {
  args: {
    line: z.string().min(1).max(32_000).describe('The shell line'),
    timeoutMs: z.int().min(1).max(600_000).default(30_000).describe('Milliseconds'),
    check,
  },
  caption: () => 'Run a shell line',
  sample: { line: 'settings get global airplane_mode_on' },
  main: 'line',
  risk: 'shell',
  anyScreen: true,
});

export const ask = defineAction(
  'ask',
  'Ask the operator a question, or to do something on the phone that you must not',
  {
    args: {
      question: z.string().min(1).max(2000),
      choices: z.array(z.string().min(1).max(200)).max(8).optional(),
    },
    caption: ({ question }, say) => `Ask: ${say.foreign(question)}`,
    sample: { question: 'Which account should I use?' },
    risk: 'read',
    offeredTo: ['planner', 'api'],
    needsOperator: true,
  },
);

export const actionSpecs: CommandSpec[] = [
  ...[tap, doubleTap, longPress, drag, swipe, pinch, scroll, scrollUntil, wheel],
  ...[input, typeText, key, launch, stopApp, wait, assert, waitFor, shell, ask],
];

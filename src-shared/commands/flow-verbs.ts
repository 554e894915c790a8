/** The actions that only flows have, in any format. Their names begin with `flow.`, which no user's action can. */
import { z } from 'zod';
import { pairSchema } from '../geometry/schema';
import { targetSchema } from '../steps';
import { selectorSchema } from '../tree/selector';
import { defineAction, direction, type ActionSpec, type Declaration } from './actions';
import { runAgent } from './agent';
import { controlLabels, controlNames } from './controls';
import type { None } from './spec';

function defineVerb<Shape extends z.ZodRawShape>(
  verb: string,
  description: string,
  declaration: Declaration<Shape, None>,
): ActionSpec<Shape, None> {
  return defineAction(`flow.${verb}`, description, { verb, offeredTo: ['flow'], ...declaration });
}

const name = z.string().min(1);
const text = z.string().optional();
const flag = z.boolean().optional();
const share = z.number().min(0).max(1);
const ms = z.number().min(0);
const looks = { risk: 'read', passive: true } as const;
const onOrOff = (on: boolean): string => (on ? 'on' : 'off');

/** Unlike a drag, it lets go while moving, as `input swipe` does. */
export const stroke = defineVerb(
  'stroke',
  'Swipe from an element or a point, to another or towards an edge',
  {
    args: { from: targetSchema, to: targetSchema.optional(), direction: direction.optional(), ms },
    caption: ({ from, to, direction: way }, say) =>
      `Swipe from ${say.target(from, '')} ${to ? `to ${say.target(to, '')}` : way}`,
    // "Slide to pay" is worked by a swipe.
    activates: true,
  },
);

export const fling = defineVerb('fling', 'Swipe across the screen, as Maestro does', {
  args: { direction, ms: ms.default(400) },
  caption: (args) => `Swipe ${args.direction}`,
});

export const erase = defineVerb('erase', 'Press Backspace', {
  args: { count: z.int().min(0).max(10_000) },
  caption: ({ count }) => `Erase ${count} characters`,
});

export const closeKeyboard = defineVerb('close-keyboard', 'Close the keyboard', { args: {} });

export const settle = defineVerb('settle', 'Wait for the screen to rest', {
  args: { timeoutMs: ms },
  risk: 'read',
  anyScreen: true,
});

export const killApp = defineVerb('kill-app', 'End an app that is in the background', {
  args: { app: name },
  caption: ({ app }, say) => `End ${say.foreign(app)} if it is in the background`,
  anyScreen: true,
});

export const openLink = defineVerb('open-link', 'Open a link, in a browser or an app', {
  args: {
    url: name,
    browser: flag,
    chooseApp: text.describe('The answer, if Android asks which app is to open it'),
  },
  caption: ({ url }, say) => `Open ${say.foreign(url)}`,
});

export const permissions = defineVerb('permissions', "Allow or deny an app's permissions, by name or group", {
  args: {
    app: name,
    permissions: z.record(z.string(), z.string()),
    lenient: flag.describe(
      'As in Maestro: a name that the app does not ask for is passed over, a refusal warns, and nothing is put back',
    ),
  },
  caption: (args, say) =>
    `Permissions of ${say.foreign(args.app)}: ${Object.entries(args.permissions)
      .map(([permission, state]) => `${say.foreign(permission)} ${state}`)
      .join(', ')}`,
  anyScreen: true,
  passive: true,
});

export const setSwitch = defineVerb('switch', "Set one of the phone's switches, or with no `on` toggle it", {
  args: { control: z.enum(controlNames), on: flag },
  caption: ({ control, on }) => `${controlLabels[control]}: ${on === undefined ? 'toggle' : onOrOff(on)}`,
  anyScreen: true,
});

export const expectSwitch = defineVerb('expect-switch', "Check one of the phone's switches", {
  args: { control: z.enum(controlNames), on: z.boolean() },
  caption: ({ control, on }) => `Check that ${controlLabels[control]} is ${onOrOff(on)}`,
  risk: 'read',
  checks: true,
  anyScreen: true,
});

export const orientation = defineVerb('orientation', 'Turn the screen', {
  args: { rotation: z.int().min(0).max(3) },
  caption: ({ rotation }) =>
    `Turn the screen to ${['portrait', 'landscape left', 'upside down', 'landscape right'][rotation]}`,
  anyScreen: true,
});

export const travel = defineVerb('travel', 'Set the location, or move it along a route', {
  args: {
    points: z.array(pairSchema).min(1).describe('Latitude and longitude'),
    speed: z.number().gt(0).default(4).describe('Metres a second'),
  },
  caption: ({ points }) =>
    points.length > 1 ? `Travel through ${points.length} places` : `Set the location to ${points.join()}`,
  anyScreen: true,
  minSdk: 31,
});

export const addMedia = defineVerb('add-media', 'Add pictures or videos to the gallery', {
  args: { files: z.array(name) },
  anyScreen: true,
});

export const capture = defineVerb('capture', 'Keep the screen in the report', {
  args: { title: text },
  caption: ({ title }, say) => (title === undefined ? 'Capture the screen' : say.foreign(title)),
  main: 'title',
  risk: 'read',
});

export const screenshot = defineVerb('screenshot', 'Save a picture of the screen or of an element', {
  args: { file: name, element: selectorSchema.optional() },
  caption: ({ file }, say) => `Save ${say.foreign(file)}`,
  anyScreen: true,
  seeks: true,
  ...looks,
});

export const compare = defineVerb('compare', 'Hold the screen or an element against a stored picture', {
  args: {
    picture: z.string().regex(/\.(png|jpe?g|gif|w?bmp|tiff|hei[cf])$/i, 'Name a PNG file'),
    element: selectorSchema.optional(),
    ignore: z
      .array(z.union([selectorSchema, z.tuple([share, share, share, share])]))
      .default([])
      .describe('Elements, or 0 to 1 of the screen as left, top, right and bottom'),
    similarity: z.number().min(0).max(100).default(100),
    asMaestro: flag.describe('Compare once, the status bar too, and look where screenshots go as well'),
  },
  caption: ({ picture }, say) => `Compare with ${say.foreign(picture)}`,
  checks: true,
  seeks: true,
  ...looks,
});

export const accessible = defineVerb('accessible', 'Check contrast, touch targets and labels', {
  args: { accepted: name.optional().describe('The file of accepted findings, beside the flow') },
  checks: true,
  needsTree: true,
  ...looks,
});

export const startVideo = defineVerb('start-video', 'Record the screen', {
  args: { file: name },
  caption: ({ file }, say) => `Record ${say.foreign(file)}`,
  risk: 'read',
  anyScreen: true,
});

export const stopVideo = defineVerb('stop-video', 'Finish the recording', {
  args: {},
  risk: 'read',
  anyScreen: true,
});

export const read = defineVerb('read', "Read an element's text", {
  args: { element: selectorSchema },
  caption: ({ element }, say) => `Read ${say.target(element)}`,
  needsTree: true,
  seeks: true,
  ...looks,
});

/** A script runs when the text that holds it is filled in. */
export const set = defineVerb('set', 'Compute a value', { args: { value: z.string() }, risk: 'read' });

export const expect = defineVerb('expect', 'Check a value', {
  args: {
    value: z.string(),
    equals: text,
    notEquals: text,
    contains: text,
    matches: text,
    truthy: flag.describe("By Maestro's rule"),
  },
  checks: true,
  ...looks,
});

/** The prompt's own steps are in the log, and its result stands for them all. */
export const ai = defineVerb('ai', runAgent.description, { args: runAgent.args.shape, needsModel: true });

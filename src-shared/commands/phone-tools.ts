/** The twelve tools that outside agents get over MCP and HTTP. Every coordinate is 0 to 1 of the screen. */
import { z } from 'zod';
import { qualityNameSchema } from '../video';
import { check, maxTextLength } from './actions';
import { longshotArgs } from './longshot';
import { defineCommand, type CommandSpec, type Risk, type Strict } from './spec';
import { toolActionShape, toolTargetShape } from './tool-actions';

function defineTool<Shape extends z.ZodRawShape>(
  name: string,
  risk: Risk,
  description: string,
  args: Shape,
): CommandSpec<Strict<Shape>, object> {
  return defineCommand<object>()(`phone.${name}`, { description, args, risk, offeredTo: ['api'] });
}

const text = z.string().max(maxTextLength);
const appName = z.string().min(1).max(500);
const human = z
  .boolean()
  .optional()
  .describe('Accepted, and has no effect: only the console makes a caller a person');

export const phoneStatus = defineTool(
  'status',
  'read',
  'adb, the devices, and of this one its model, Android version, resolution, app in front, video session and who has control',
  {},
);

export const phoneApps = defineTool(
  'apps',
  'read',
  'List installed apps, by default those that the user installed',
  {
    filter: z.string().max(500).optional().describe('A part of the label or package'),
    system: z.boolean().default(false).describe('Include system apps'),
    launchable: z.boolean().default(false).describe('Only apps with a launcher icon, system apps among them'),
  },
);

export const phoneOpen = defineTool('open', 'input', 'Bring an app to the front', {
  package: appName.optional().describe("A package or an app's name; by default launchPkg of the settings"),
  waitMs: z.int().min(0).max(60_000).default(0).describe('Wait this long afterwards'),
  human,
});

export const phoneScreenshot = defineTool('screenshot', 'read', 'One picture of the whole screen', {
  scale: z
    .number()
    .min(0.05)
    .max(1)
    .optional()
    .describe('By default what keeps the long side within 1568 pixels'),
  format: z.enum(['png', 'jpeg']).default('png'),
});

export const phoneLongshot = defineTool(
  'longshot',
  'input',
  'Scroll down and stitch the screens into one picture, which can be cut into tiles. Over MCP no tile exceeds 2000 pixels',
  longshotArgs,
);

export const phoneInspect = defineTool(
  'inspect',
  'read',
  'The elements on the screen, numbered. The structured result has each one\'s text, desc, id, clickable, bounds in pixels, and "at": its middle from 0 to 1',
  {
    filter: z.string().max(500).optional().describe('A part of a text, description or id'),
    all: z.boolean().default(false).describe('Also containers with no label that take no input'),
  },
);

export const phoneAction = defineTool(
  'action',
  'input',
  'Act on the phone. Coordinates run from 0 to 1. "sent" says that input left; "verified" that a check held, and is null when unknown',
  {
    ...toolActionShape,
    action: toolActionShape.action.optional(),
    actions: z
      .array(z.strictObject(toolActionShape))
      .min(1)
      .max(50)
      .optional()
      .describe(
        'In place of action: several, done in order until one fails. Name by label what a later screen shows',
      ),
    human,
  },
);

export const phoneKeyboard = defineTool(
  'keyboard',
  'input',
  'Type any text into a field, by default the one that has focus, and read it back. ${NAME} types a secret that the user has shared',
  {
    text,
    mode: z
      .enum(['cursor', 'replace', 'append'])
      .optional()
      .describe('By default replace for a field that is named, and otherwise cursor'),
    ...toolTargetShape,
    submit: z.boolean().optional().describe('Press Enter afterwards'),
    secret: z.boolean().optional().describe('Mask the text in logs'),
    check,
    human,
  },
);

export const phoneClipboard = defineTool(
  'clipboard',
  'input',
  "Read the phone's clipboard, or with a text write it",
  { text: text.optional() },
);

export const qualityFields = {
  // scrcpy floors the size to a multiple of 8, which would turn the smallest into no cap at all.
  maxSize: z
    .int()
    .min(0)
    .max(8192)
    .refine((size) => size === 0 || size >= 64, 'Give 0, or at least 64')
    .optional()
    .describe('The long side in pixels; 0 leaves it uncapped'),
  maxFps: z.int().min(1).max(240).optional(),
  bitRate: z.int().min(100_000).max(100_000_000).optional().describe('Bits a second'),
};

export const phoneStream = defineTool(
  'stream',
  'host',
  'Start or stop the video session, or change its quality',
  {
    action: z.enum(['start', 'stop', 'quality', 'status']).default('start'),
    quality: qualityNameSchema.optional(),
    ...qualityFields,
  },
);

export const phonePreset = defineTool(
  'preset',
  'input',
  'Run actions of a JSON preset in order, or with no name list the presets',
  {
    map: z.string().min(1).optional().describe('The preset file, without .json'),
    name: z.string().min(1).optional().describe('One action'),
    names: z.array(z.string().min(1)).optional().describe('Several actions'),
  },
);

export const phoneTakeover = defineTool(
  'takeover',
  'host',
  'Claim the device (ai) or give it up (human). It cannot be taken from a person who has control in the console',
  { owner: z.enum(['ai', 'human']).optional().describe('Leave it out to ask who has control') },
);

import { TapscopeError } from '@shared/errors';
import { describeConvention, type Convention } from '@shared/geometry/convention';
import type { ResizeRule } from '@shared/geometry/resizing';
import { formatSize } from '@shared/geometry/sizes';
import type { Size } from '@shared/geometry/spaces';
import { customFamilySchema, type CustomFamily } from '@shared/settings/models';

export interface Family {
  name: string;
  aliases?: string[];
  /** Model names that belong to it, for when no family is set. */
  models?: RegExp;
  /** What it is asked for. Both boxes and points are read. */
  key: 'bbox' | 'bbox_2d' | 'box_2d' | 'point';
  convention: Convention;
  padTo?: number;
  snapTo?: number;
  /** What its providers may do to a picture. It matters only to answers in pixels. */
  resizing?: ResizeRule[];
  /** A reply format that the model was trained on, in place of our JSON. */
  native?: Exclude<CustomFamily['replies'], 'json'>;
  /** Its makers reject or advise against a temperature of 0. */
  ownTemperature?: boolean;
  /** The request field that switches its reasoning. */
  thinkingField?: 'enable_thinking' | 'thinking';
  /** Midscene's Qwen adapter reports that in JSON mode the model can leave its coordinates out. */
  noJsonMode?: boolean;
}

const pixels: Convention = { order: 'xy', range: 'pixels' };
const thousandths: Convention = { order: 'xy', range: 1000 };
// A gateway can put any of these in front of a model, so one size has to pass them all.
const hosted: ResizeRule[] = ['openai-tiles', 'openai-high', 'claude'];
const qwenHosted: ResizeRule[] = [...hosted, 'qwen-megapixel'];

/** The first whose `models` matches a name is its family. */
export const families: Family[] = [
  {
    name: 'gpt-5',
    aliases: ['gpt-6'],
    models: /gpt-|(^|\/)o\d(-|$)/i,
    key: 'bbox',
    convention: pixels,
    resizing: hosted,
    ownTemperature: true,
  },
  {
    name: 'claude',
    models: /claude/i,
    key: 'point',
    convention: pixels,
    resizing: hosted,
    ownTemperature: true,
  },
  {
    name: 'gemini',
    models: /gemini/i,
    key: 'box_2d',
    convention: { order: 'yx', range: 1000 },
    ownTemperature: true,
  },
  // These are trained from Qwen models, whose names they may carry.
  {
    name: 'mai-ui',
    models: /mai[-_]?ui/i,
    key: 'point',
    convention: { order: 'xy', range: 999 },
    native: 'mai-ui',
  },
  {
    name: 'gui-owl-1.5',
    models: /gui[-_]?owl[-_]?v?(1[._]5|[2-9](?![\d]*b))/i,
    key: 'point',
    convention: thousandths,
    native: 'gui-owl',
  },
  {
    name: 'gui-owl',
    models: /gui[-_]?owl/i,
    key: 'point',
    convention: { ...pixels, resizedBy: 'qwen' },
    snapTo: 28,
    resizing: qwenHosted,
    native: 'gui-owl',
  },
  {
    name: 'qwen2.5-vl',
    models: /qwen-?2[._]5-?vl|qwen-vl-(max|plus)/i,
    key: 'bbox_2d',
    convention: pixels,
    padTo: 28,
    resizing: qwenHosted,
  },
  {
    name: 'qwen3-vl',
    aliases: ['qwen3', 'qwen3.5', 'qwen3.6', 'qwen3.7'],
    models: /qwen-?3/i,
    key: 'bbox_2d',
    convention: thousandths,
    thinkingField: 'enable_thinking',
    noJsonMode: true,
  },
  {
    name: 'ui-tars-1.5',
    models: /ui-?tars-?1[._]5/i,
    key: 'point',
    convention: { ...pixels, resizedBy: 'qwen' },
    snapTo: 28,
    resizing: qwenHosted,
    native: 'ui-tars',
  },
  {
    name: 'vlm-ui-tars',
    aliases: ['vlm-ui-tars-doubao', 'vlm-ui-tars-doubao-1.5'],
    models: /ui-?tars/i,
    key: 'point',
    convention: thousandths,
    native: 'ui-tars',
  },
  {
    name: 'doubao-seed',
    models: /doubao-seed|\bseed[-_ ]?\d/i,
    key: 'bbox',
    convention: thousandths,
    thinkingField: 'thinking',
  },
  {
    name: 'doubao-vision',
    models: /doubao/i,
    key: 'bbox',
    convention: thousandths,
    thinkingField: 'thinking',
  },
  {
    name: 'auto-glm',
    aliases: ['auto-glm-multilingual'],
    models: /auto-?glm/i,
    key: 'point',
    convention: thousandths,
    native: 'auto-glm',
  },
  { name: 'glm-v', models: /glm-?[\d.]*v/i, key: 'bbox', convention: thousandths, thinkingField: 'thinking' },
  {
    name: 'kimi',
    aliases: ['kimi3'],
    models: /kimi/i,
    key: 'point',
    convention: { order: 'xy', range: 'unit-or-pixels' },
    resizing: hosted,
    ownTemperature: true,
    thinkingField: 'thinking',
  },
  { name: 'deepseek', models: /deepseek/i, key: 'point', convention: thousandths, thinkingField: 'thinking' },
  { name: 'xiaomi-mimo', models: /mimo/i, key: 'bbox', convention: thousandths, thinkingField: 'thinking' },
];

export const familyNames = [...families.flatMap(({ name, aliases = [] }) => [name, ...aliases]), 'custom'];

function customFamily({ shape, padTo, replies, ...convention }: CustomFamily): Family {
  const resizing = typeof convention.range === 'number' ? [] : hosted;
  const native = replies === 'json' ? undefined : replies;
  return { name: 'custom', key: shape === 'box' ? 'bbox' : 'point', convention, padTo, resizing, native };
}

/** `custom` is the user's own declaration: pixels, x first, unless it says otherwise. */
export function findFamily(name: string, custom: CustomFamily = customFamilySchema.parse({})): Family {
  const wanted = name.trim().toLowerCase();
  if (wanted === 'custom') return customFamily(custom);
  const family = families.find((each) => each.name === wanted || each.aliases?.includes(wanted));
  if (family) return family;
  throw new TapscopeError('usage', `There is no model family "${name}".`, {
    cure: `Use one of: ${familyNames.join(', ')}.`,
  });
}

/** A model of a server's list, with its family where the name tells it. */
export function withFamily(name: string): { name: string; family: string | null } {
  return { name, family: families.find(({ models }) => models?.test(name))?.name ?? null };
}

export const guessFamilyName = (modelName: string): string => withFamily(modelName).family ?? 'custom';

export function describeFamily({ key, convention, padTo = 1 }: Family): string {
  const padding = padTo > 1 ? `, padded to ${padTo}` : '';
  return `${key === 'point' ? 'point' : 'box'} in ${describeConvention(convention)}${padding}`;
}

/** For a prompt: the JSON field that the family answers in, and what its numbers mean. */
export function answerFormat(family: Family, image: Size): { field: string; meaning: string } {
  const { range } = family.convention;
  const unit =
    range === 'pixels'
      ? `pixels of the ${formatSize(image).replace('×', 'x')} image`
      : `normalized to 0-${range === 'unit-or-pixels' ? 1 : range} of the image's width and height`;
  return { field: answerField(family), meaning: `Coordinates are ${unit}, from its top left corner.` };
}

export function answerField({ key, convention }: Family): string {
  const axes = convention.order === 'xy' ? ['x', 'y'] : ['y', 'x'];
  const names = key === 'point' ? axes : ['min', 'max'].flatMap((end) => axes.map((axis) => axis + end));
  return `"${key}": [${names.join(', ')}]`;
}

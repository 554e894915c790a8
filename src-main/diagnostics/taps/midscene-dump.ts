/** Midscene's dump, alone or inside its HTML report. Checked against versions 1.0.3 and 1.7.3. */
import { z } from 'zod';
import { TapscopeError } from '@shared/errors';
import {
  densityOfRatio,
  midsceneScreenSize,
  traceMidscene,
  type MidsceneScreen,
} from '@shared/geometry/foreign';
import type { Bounds } from '@shared/geometry/spaces';
import type { Findings, Found } from './touch';

const size = z.object({ width: z.number().positive(), height: z.number().positive() });
const pictureSchema = z.union([
  z.string(),
  z.object({
    id: z.string().optional(),
    $screenshot: z.string().optional(),
    base64: z.string().optional(),
    path: z.string().optional(),
  }),
]);
const contextSchema = z.object({
  size: size.extend({ dpr: z.number().positive().optional() }).optional(),
  shotSize: size.optional(),
  deprecatedDpr: z.number().positive().optional(),
  shrunkShotToLogicalRatio: z.number().positive().optional(),
  screenshot: pictureSchema.optional(),
  screenshotBase64: pictureSchema.optional(),
});
const locatedSchema = z.object({
  center: z.tuple([z.number(), z.number()]),
  rect: z.object({ left: z.number(), top: z.number(), width: z.number(), height: z.number() }).optional(),
  description: z.string().optional(),
});
const taskSchema = z.object({
  subType: z.string().optional(),
  status: z.string().optional(),
  param: z.unknown().optional(),
  output: z.unknown().optional(),
  uiContext: z.unknown().optional(),
  timing: z
    .object({
      start: z.number().optional(),
      end: z.number().optional(),
      callActionStart: z.number().optional(),
    })
    .optional(),
});
const dumpSchema = z.object({
  executions: z.array(z.object({ id: z.string().optional(), tasks: z.array(taskSchema) })),
});
const boxSchema = z.object({ bbox: z.tuple([z.number(), z.number(), z.number(), z.number()]) });

type Task = z.output<typeof taskSchema>;

/** A picture's data address, or its path from the record's folder. */
export type PictureAddress = string;

export interface MidsceneDump {
  tasks: Task[];
  images: Map<string, PictureAddress>;
}

const kinds = new Map<string, Found['kind']>([
  ['Tap', 'tap'],
  ['DoubleClick', 'tap'],
  ['LongPress', 'long-press'],
  ['AndroidLongPress', 'long-press'],
  ['Scroll', 'swipe'],
  ['Swipe', 'swipe'],
  ['DragAndDrop', 'swipe'],
]);

function parseDump(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new TapscopeError('unreadable-file', 'The Midscene dump is cut short or damaged.', {
      cure: 'Open it again when the test has ended.',
      cause,
    });
  }
}

/** Null when the text holds no dump. */
export function findMidsceneDump(text: string): MidsceneDump | null {
  const images = new Map<string, PictureAddress>();
  let values: unknown[] = [];
  if (/^\s*[[{]/.test(text) && /"executions"\s*:/.test(text)) values = [parseDump(text)].flat();
  else {
    // The report's own script names these tags too, but never with JSON or a picture after them.
    const tags =
      /<script type="(?:midscene_web_dump"[^<>]*>\s*(?=\{\s*")|midscene-image" data-id="([\w-]+)">(?=data:))/g;
    for (const { 0: tag, 1: id, index } of text.matchAll(tags)) {
      const end = text.indexOf('</script>', index);
      const content = text.slice(index + tag.length, end < 0 ? undefined : end);
      if (id) images.set(id, content);
      else
        values.push(parseDump(content.replaceAll('__midscene_lt__', '<').replaceAll('__midscene_gt__', '>')));
    }
  }
  // A report gets each execution again whenever it advances, and the last is the whole one.
  const executions = new Map<unknown, Task[]>();
  for (const value of values) {
    const wrapper = z
      .object({ dump: z.unknown().optional(), images: z.record(z.string(), z.string()).default({}) })
      .safeParse(value).data;
    const dump = dumpSchema.safeParse(wrapper?.dump ?? value).data;
    if (!dump) return null;
    for (const [id, address] of Object.entries(wrapper?.images ?? {})) images.set(id, address);
    for (const execution of dump.executions) executions.set(execution.id ?? execution, execution.tasks);
  }
  return values.length > 0 ? { tasks: [...executions.values()].flat(), images } : null;
}

function screenOf(context: z.output<typeof contextSchema>): MidsceneScreen | null {
  const { size: logical, shotSize: shot, deprecatedDpr, shrunkShotToLogicalRatio: shotPerDp } = context;
  if (logical?.dpr) return { shot: logical, dpr: logical.dpr, shotPerDp: 1 };
  return shot && shotPerDp ? { shot, dpr: deprecatedDpr ?? shotPerDp, shotPerDp } : null;
}

/** The model's whole box. A task's own `rect` is often only a few pixels around the centre. */
function boxOf(
  locate: Task | undefined,
  { rect, center: [x, y] }: z.output<typeof locatedSchema>,
): Bounds | null {
  const { rect: found = rect } =
    z.object({ rect: locatedSchema.shape.rect }).safeParse(locate?.output).data ?? {};
  const boxes: Array<Bounds | undefined> = [
    boxSchema.safeParse(locate?.param).data?.bbox,
    found && [found.left, found.top, found.left + found.width - 1, found.top + found.height - 1],
  ];
  return boxes.find((box) => box && box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3]) ?? null;
}

/** Each touch's `screenId` is the address of its picture. */
export function readMidsceneDump({ tasks, images }: MidsceneDump, findings: Findings): void {
  let lastContext: z.output<typeof contextSchema> = {};
  for (const [index, task] of tasks.entries()) {
    const context = (lastContext = contextSchema.safeParse(task.uiContext).data ?? lastContext);
    const kind = kinds.get(task.subType ?? '');
    if (!kind) continue;
    const { locate } = z.object({ locate: locatedSchema }).safeParse(task.param).data ?? {};
    if (task.status !== undefined && task.status !== 'finished') {
      findings.note(
        `A ${task.subType}${locate?.description ? ` on “${locate.description}”` : ''} is not listed: Midscene marks it as ${task.status}.`,
      );
      continue;
    }
    const known = screenOf(context);
    const search = tasks[index - 1]?.subType === 'Locate' ? tasks[index - 1] : undefined;
    const traced =
      known && locate && kind !== 'swipe' ? traceMidscene(locate.center, boxOf(search, locate), known) : null;
    const picture = context.screenshot ?? context.screenshotBase64;
    const address =
      typeof picture === 'string'
        ? picture
        : (picture?.base64 ?? images.get(picture?.id ?? picture?.$screenshot ?? '') ?? picture?.path);
    const { start, end, callActionStart: at = start } = task.timing ?? {};
    findings.touch({
      tool: 'midscene',
      kind,
      at: at ?? null,
      durationMs: at && end ? end - at : null,
      ...(traced && { point: traced.point, stages: traced.stages }),
      element: locate?.description
        ? { name: locate.description, locator: null, bounds: traced?.bounds ?? null }
        : null,
      screen: known && midsceneScreenSize(known),
      density: known && densityOfRatio(known.dpr),
      screenId: address ?? null,
    });
  }
}

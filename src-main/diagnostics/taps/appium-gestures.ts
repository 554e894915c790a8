/** The touches in the body of a request to Appium. */
import { z } from 'zod';
import { boundsStage, sentStage } from '@shared/geometry/foreign';
import { middleOf } from '@shared/geometry/offset/cause';
import type { Pair } from '@shared/geometry/offset/mapping';
import type { Size, TraceStage } from '@shared/geometry/spaces';
import type { NamedElement } from '@shared/taps/model';
import { inputTouches, stroke, type Found } from './touch';

export type Gesture = Omit<Found, 'tool'>;

export interface Session {
  screen: Size | null;
  element(id: string): NamedElement;
}

const elementKey = 'element-6066-11e4-a52e-4f735466cecf';

export const elementId = z
  .object({ [elementKey]: z.string().optional(), ELEMENT: z.string().optional() })
  .transform((reference) => reference[elementKey] ?? reference.ELEMENT)
  .pipe(z.string());

const coordinate = z.coerce.number().optional();
const actionsSchema = z.object({
  actions: z.array(
    z.object({
      type: z.string(),
      actions: z.array(
        z.object({
          type: z.string(),
          x: coordinate,
          y: coordinate,
          duration: z.number().nullish(),
          origin: z.union([z.string(), elementId]).nullish(),
        }),
      ),
    }),
  ),
});
const placeSchema = z.looseObject({
  x: coordinate,
  y: coordinate,
  startX: coordinate,
  startY: coordinate,
  endX: coordinate,
  endY: coordinate,
  duration: coordinate,
  ms: coordinate,
  elementId: z.string().optional(),
  element: z.string().optional(),
  command: z.string().optional(),
  args: z.array(z.coerce.string()).or(z.string()).optional(),
});
const scriptSchema = z.object({ script: z.string(), args: z.array(z.unknown()).default([]) });
const touchActionsSchema = z.object({
  actions: z.array(z.object({ action: z.string(), options: placeSchema.default({}) })),
});

interface Place {
  /** Null when it is relative to an element whose rectangle the log does not hold. */
  at: Pair | null;
  element: NamedElement | null;
  stages: TraceStage[];
}

function absolute(x: number, y: number, { screen }: Session): Place {
  return { at: [x, y], element: null, stages: [sentStage([x, y], screen, 'as the test gave it')] };
}

function relative(id: string, [x, y]: Pair, origin: 'middle' | 'top left corner', session: Session): Place {
  const element = session.element(id);
  const { bounds } = element;
  if (!bounds) return { at: null, element, stages: [] };
  const from: Pair = origin === 'middle' ? middleOf(bounds) : [bounds[0], bounds[1]];
  const at: Pair = [from[0] + x, from[1] + y];
  const stages = [
    boundsStage(bounds, session.screen, 'the rect that the test last read'),
    sentStage(from, session.screen, `the element’s ${origin}`, 'Origin'),
    sentStage(at, session.screen, `origin + (${x}, ${y})`),
  ];
  return { at, element, stages };
}

function gestureOf(places: Place[], durationMs: number | null): Gesture {
  const { element, stages } = places[0] ?? { element: null, stages: [] };
  const path = places.flatMap(({ at }) => (at ? [at] : []));
  if (path.length === places.length) return { ...stroke(path, durationMs), element, stages };
  return { ...stroke([], durationMs), element, ...(places.length > 1 && { kind: 'swipe' }) };
}

/** W3C actions count from the middle of an element: https://www.w3.org/TR/webdriver2/#dfn-get-coordinates-relative-to-an-origin */
function readActions(body: unknown, session: Session): Gesture[] {
  const gestures: Gesture[] = [];
  for (const { actions } of actionsSchema.parse(body).actions.filter(({ type }) => type === 'pointer')) {
    let now = absolute(0, 0, session);
    let down: { places: Place[]; ms: number } | null = null;
    for (const { type, x = 0, y = 0, duration, origin } of actions) {
      if (type === 'pointerMove') {
        if (!origin || origin === 'viewport') now = absolute(x, y, session);
        else if (origin !== 'pointer') now = relative(origin, [x, y], 'middle', session);
        else if (x === 0 && y === 0) continue;
        else now = now.at ? absolute(now.at[0] + x, now.at[1] + y, session) : now;
        down?.places.push(now);
      }
      if (down) down.ms += duration ?? 0;
      if (type === 'pointerDown') down = { places: [now], ms: 0 };
      if (type === 'pointerUp' && down) {
        gestures.push(gestureOf(down.places, down.ms));
        down = null;
      }
    }
  }
  return gestures;
}

/** Appium's own gestures count from an element's top left corner. */
function placeOf(options: z.output<typeof placeSchema>, session: Session): Place {
  const { x, y, elementId: id, element = id } = options;
  if (x === undefined || y === undefined)
    return { at: null, element: element ? session.element(element) : null, stages: [] };
  return element ? relative(element, [x, y], 'top left corner', session) : absolute(x, y, session);
}

function readScript(body: unknown, session: Session): Gesture[] {
  const { script, args } = scriptSchema.parse(body);
  const name = /^mobile: *(\w+Gesture|shell)$/.exec(script)?.[1];
  if (!name) return [];
  const options = placeSchema.parse(args[0] ?? {});
  if (name === 'shell') return inputTouches([options.command, options.args].flat().join(' '));
  if (/^(?:double)?click/i.test(name)) return [gestureOf([placeOf(options, session)], null)];
  if (name === 'longClickGesture')
    return [{ ...gestureOf([placeOf(options, session)], options.duration ?? null), kind: 'long-press' }];
  const start = placeOf({ ...options, x: options.startX, y: options.startY }, session);
  const end = placeOf({ x: options.endX, y: options.endY }, session);
  return [{ ...gestureOf([start, end], null), kind: 'swipe' }];
}

/** The TouchAction of Appium 1. */
function readTouchActions(body: unknown, session: Session): Gesture[] {
  const gestures: Gesture[] = [];
  let down: { places: Place[]; ms: number } | null = null;
  for (const { action, options } of touchActionsSchema.parse(body).actions) {
    if (action === 'tap') gestures.push(gestureOf([placeOf(options, session)], null));
    if (action === 'press' || action === 'longPress') {
      down = { places: [placeOf(options, session)], ms: action === 'press' ? 0 : (options.duration ?? 1000) };
    }
    if (down && action === 'moveTo') down.places.push(placeOf(options, session));
    if (down && action === 'wait') down.ms += options.ms ?? 0;
    if (down && action === 'release') {
      gestures.push(gestureOf(down.places, down.ms));
      down = null;
    }
  }
  return down ? [...gestures, gestureOf(down.places, down.ms)] : gestures;
}

/** By the address after the session's id. Each throws on a body that it cannot read. */
export const gestureReaders = new Map<string, (body: unknown, session: Session) => Gesture[]>([
  ['actions', readActions],
  ['execute', readScript],
  ['execute/sync', readScript],
  ['touch/perform', readTouchActions],
]);

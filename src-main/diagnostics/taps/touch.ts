/** What the readers of every source share. */
import { randomUUID } from 'node:crypto';
import { sentStage } from '@shared/geometry/foreign';
import { gap, type Pair } from '@shared/geometry/offset/mapping';
import type { Size } from '@shared/geometry/spaces';
import type { Touch } from '@shared/taps/model';

/** About Android's touch slop of 8 dp. A finger that moves further has swiped. */
const slop = 20;
const longPressMs = 500;

export type Found = Pick<Touch, 'tool'> & Partial<Touch>;

export interface Findings {
  touch(found: Found): void;
  /** Something in the source that may have been a touch, and is not listed. */
  note(text: string): void;
}

/** Reads one tool's log, line by line. */
export interface LineReader {
  /** `seenAt` is given for a log that is being followed. */
  read(line: string, number: number, seenAt?: number): void;
  /** The log has ended, so what still waits for its next line is final. */
  end?(): void;
}

export function completeTouch(source: string, found: Found): Touch {
  const { point = null, screen = null } = found;
  return {
    id: randomUUID(),
    kind: 'tap',
    source,
    at: null,
    point,
    to: null,
    durationMs: null,
    displayId: null,
    element: null,
    line: null,
    stages: point ? [sentStage(point, screen, 'as the source gives it')] : [],
    screen,
    density: null,
    screenId: null,
    ...found,
  };
}

/** One finger from down to up. A stroke that leaves its place is a swipe, even if it comes back. */
export function stroke(
  path: Pair[],
  durationMs: number | null,
): Pick<Touch, 'kind' | 'point' | 'to' | 'durationMs'> {
  const rounded = path.map(([x, y]): Pair => [Math.round(x), Math.round(y)]);
  const [point = null] = rounded;
  const moved = point !== null && rounded.some((each) => gap(each, point) > slop);
  const kind = moved ? 'swipe' : (durationMs ?? 0) >= longPressMs ? 'long-press' : 'tap';
  return { kind, point, to: moved ? (rounded.at(-1) ?? null) : null, durationMs };
}

const inputCommand =
  /(?:^|[\s;&|:/"'])input(?: +(?:touchscreen|touchpad|mouse|stylus))?(?: +-d +(\d+))?(?: +touchscreen)? +(tap|swipe|draganddrop)((?: +-?\d+(?:\.\d+)?){2,5})/g;

/** The touches of Android's `input` command in a shell line. */
export function inputTouches(line: string): Array<Omit<Found, 'tool'>> {
  // Some clients quote every word.
  const bare = line.replace(/["']([\w.-]+)["']/g, '$1');
  return [...bare.matchAll(inputCommand)].flatMap(([, display, verb, numbers = '']) => {
    const [x = 0, y = 0, toX, toY, duration = 300] = numbers.trim().split(/ +/).map(Number);
    const from: Pair = [x, y];
    const displayId = Number(display ?? 0);
    if (verb === 'tap') return { ...stroke([from], null), displayId };
    if (toX === undefined || toY === undefined) return [];
    return { ...stroke([from, [toX, toY]], duration), displayId };
  });
}

export function sizeOf(match: RegExpExecArray | null): Size | null {
  return match && { width: Number(match[1]), height: Number(match[2]) };
}

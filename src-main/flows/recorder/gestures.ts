import { inputToUnit } from '@shared/geometry/display';
import { point, type DisplayGeometry, type Point } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import type { Target } from '@shared/steps';
import { nodesAt } from '@shared/tree/hit-test';
import type { UiNode } from '@shared/tree/model';
import type { StepDraft } from '../flow';
import { traitsOf } from '../format/vocabulary';
import { byPosition, portableTarget, type Portable } from '../portable';

/** How much of a screen one notch of the wheel scrolls, roughly. The next step finds its element either way. */
const pagesPerNotch = 0.08;

export interface Gesture {
  action: string;
  args: Record<string, unknown>;
  /** The screen before it, or null when that had changed since it was read. */
  seen: Observation | null;
  geometry: DisplayGeometry;
}

export interface Translated extends StepDraft {
  node: UiNode | null;
}

export function pointOf(target: unknown): Point<'input'> {
  const [x = 0, y = 0] = (target as Target).point ?? [];
  return point('input', x, y);
}

function name(at: Point<'input'>, { seen, geometry }: Gesture): Portable {
  return seen
    ? portableTarget(seen, at)
    : byPosition(at, { geometry }, 'The touch came before the screen had been read');
}

function scroll(direction: string, pages: number): Translated {
  return {
    action: 'scroll',
    args: { direction, pages: Math.max(0.05, Number(pages.toFixed(2))) },
    node: null,
  };
}

function translateDrag(gesture: Gesture): Translated {
  const { args, seen, geometry } = gesture;
  const [from, to] = [pointOf(args.from), pointOf(args.to)];
  const [start, end] = [inputToUnit(from, geometry.input), inputToUnit(to, geometry.input)];
  const vertical = Math.abs(to.y - from.y) > Math.abs(to.x - from.x);
  const inList = seen?.tree && nodesAt(seen.tree, from).some(({ scrollable }) => scrollable);
  if (vertical && inList && !args.holdMs)
    return scroll(to.y < from.y ? 'down' : 'up', Math.abs(end.y - start.y));
  // Only what is held and then moved is an element being dragged; anything else is a stroke.
  const ends = [from, to].map((at) =>
    args.holdMs ? name(at, gesture) : byPosition(at, gesture, 'A stroke names no element'),
  );
  return {
    action: 'drag',
    args: { ...args, from: ends[0]?.target, to: ends[1]?.target },
    comment: ends.find(({ warning }) => warning)?.warning ?? undefined,
    node: null,
  };
}

/** From what a person's fingers did to a step that does the same on another screen. */
export function translate(gesture: Gesture): Translated {
  const { action, args } = gesture;
  const { notches } = args;
  if (args.from) return translateDrag(gesture);
  if (typeof notches === 'number')
    return scroll(notches > 0 ? 'down' : 'up', Math.abs(notches) * pagesPerNotch);
  if (!args.target) return { action, args, node: null };
  const at = pointOf(args.target);
  const { target, node, warning } = traitsOf(gesture).aims
    ? name(at, gesture)
    : byPosition(at, gesture, `A ${action} names no element`);
  return { action, args: { ...args, target }, comment: warning ?? undefined, node };
}

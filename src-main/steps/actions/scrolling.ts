import { isComplete, screensDiffer, treesDiffer } from '@main/device/screen-changes';
import type * as specs from '@shared/commands/actions';
import type { Direction } from '@shared/commands/actions';
import { TapscopeError } from '@shared/errors';
import { area, centre, contains, intersect, wholeScreen } from '@shared/geometry/bounds';
import { dragPath, opposite, strokeShares, strokeThrough } from '@shared/geometry/gestures';
import type { Bounds, DisplayGeometry } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { findNode, matchError } from '@shared/tree/match';
import type { UiTree } from '@shared/tree/model';
import { describeNode } from '@shared/tree/nodes';
import { describeSelector, type Selector } from '@shared/tree/selector';
import type { ActionOf } from '../perform';
import type { Step } from '../step';
import { areaOf, sendGesture } from './touch';

const strokeMs = 300;
const searchShare = 0.7;

/** The list that holds the step's target, or else the largest one, less what the keyboard covers. */
function scrollArea(
  step: Step,
  direction: Direction,
  tree: UiTree | null | undefined,
  geometry: DisplayGeometry,
): Bounds {
  const screen = wholeScreen(geometry.input);
  const at = step.targets[0]?.conversion.input;
  const vertical = direction === 'up' || direction === 'down';
  const lists = (tree?.nodes ?? [])
    .filter((node) => node.scrollable && !(vertical && /Horizontal|Spinner/.test(node.class)))
    .flatMap(({ bounds }) => [intersect(bounds, screen)].filter((shown) => shown !== null))
    .filter((bounds) => (at ? contains(bounds, at) : area(bounds) * 8 > area(screen)))
    .sort((a, b) => area(a) - area(b));
  const list = (at ? lists[0] : lists.at(-1)) ?? screen;
  const keyboard = geometry.systemAreas?.find(({ kind }) => kind === 'keyboard');
  return (keyboard && intersect(list, [0, 0, screen[2], keyboard.bounds[1]])) ?? list;
}

/** One stroke with no fling. Resolves to its length in pixels. */
export async function scrollOnce(
  step: Step,
  direction: Direction,
  share: number,
  seen: Observation | null,
): Promise<number> {
  await step.hold();
  const geometry = seen?.geometry ?? step.geometry ?? (await step.phone.geometry());
  const list = scrollArea(step, direction, seen?.tree, geometry);
  const through = step.targets[0]?.conversion.input ?? centre(list);
  const [from, to] = strokeThrough(through, opposite[direction], share, list, geometry.input);
  step.geometry = geometry;
  await sendGesture(step, [dragPath(from, to, strokeMs)]);
  return Math.abs(to.x - from.x) + Math.abs(to.y - from.y);
}

/** What was found, or null. Throws where scrolling on could never tell. */
function lookFor(selector: Selector, { tree, geometry }: Observation): string | null {
  if (!tree) return null;
  const found = findNode(tree, selector, geometry);
  if (found.outcome === 'match') return `Found ${describeNode(found.node)}.`;
  if (found.code === 'ambiguous') return found.message;
  if (['not-found', 'off-screen', 'covered'].includes(found.code)) return null;
  throw matchError(found);
}

async function search(
  step: Step,
  selector: Selector | null,
  direction: Direction,
  maxScrolls: number,
): Promise<void> {
  const description = selector ? `${describeSelector(selector)} is on the screen` : 'the list is at its end';
  const conclude = (passed: boolean | null, detail: string): void =>
    void step.checks.push({ description, passed, detail, own: true });
  const picture = !selector;
  let seen = await step.look({ tree: selector ? true : 'optional', picture });
  for (let scrolls = 0; ; scrolls++) {
    const found = selector && lookFor(selector, seen);
    if (found) return conclude(true, found);
    if (scrolls === maxScrolls) return conclude(false, `Gave up after ${maxScrolls} scrolls ${direction}.`);
    await scrollOnce(step, direction, searchShare, seen);
    await step.settle();
    const now = await step.look({ tree: selector ? true : 'optional', picture });
    step.after = now;
    const moved =
      isComplete(now.tree) && selector ? treesDiffer(seen.tree, now.tree) : await screensDiffer(seen, now);
    if (moved === false) return conclude(!selector, `The list does not scroll further ${direction}.`);
    if (moved === null && !selector) {
      throw new TapscopeError(
        'check-unknown',
        'Neither the picture nor the tree shows whether the list moves.',
      );
    }
    seen = now;
  }
}

export const scroll: ActionOf<typeof specs.scroll> = {
  // In a run the stroke goes through the list, and not through whatever lies in the middle of the screen.
  prepare: async (_, step) => {
    if (step.policy.keepsEvidence) await step.lookBefore({ tree: 'optional' });
  },
  perform: async ({ direction, pages }, step) => {
    for (const share of strokeShares(pages)) await scrollOnce(step, direction, share, step.before);
  },
};

export const scrollUntil: ActionOf<typeof specs.scrollUntil> = {
  perform: ({ text, id, direction, maxScrolls }, step) =>
    search(step, (text ?? id) ? { text, id } : null, direction, maxScrolls),
};

export const wheel: ActionOf<typeof specs.wheel> = {
  perform: async ({ notches }, step) => {
    const { at } = await areaOf(step);
    await step.send((options) => step.phone.input.wheel(at, 0, notches, options));
  },
};

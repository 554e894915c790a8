import type * as specs from '@shared/commands/actions';
import type { Direction } from '@shared/commands/actions';
import { centre, intersect, pointWithin, wholeScreen } from '@shared/geometry/bounds';
import {
  dragPath,
  flickPath,
  opposite,
  strokeShares,
  strokeThrough,
  type Stroke,
} from '@shared/geometry/gestures';
import type { Bounds, DisplayGeometry, Point } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import type { UiTree } from '@shared/tree/model';
import { shownList } from '@shared/tree/scroll-area';
import type { ActionOf } from '../perform';
import type { Step } from '../step';
import { areaOf, isVertical, sendGesture, shareOf } from './touch';

const strokeMs = 300;

/** What shows of the list that a scroll this way would move. */
export function listAt(
  direction: Direction,
  tree: UiTree | null | undefined,
  geometry: DisplayGeometry,
  at?: Point<'input'>,
): Bounds | undefined {
  return shownList(tree ?? { nodes: [] }, geometry, isVertical(direction) ? 'vertical' : 'horizontal', at);
}

/** That list, or else the screen, less what the keyboard covers. */
export function scrollArea(...where: Parameters<typeof listAt>): Bounds {
  const { input, systemAreas } = where[2];
  const list = listAt(...where) ?? wholeScreen(input);
  const keyboard = systemAreas?.find(({ kind }) => kind === 'keyboard');
  return (keyboard && intersect(list, [0, 0, input.width, keyboard.bounds[1]])) ?? list;
}

export const targetOf = ({ targets }: Step): Point<'input'> | undefined => targets[0]?.conversion.input;

/**
 * One stroke, by default with no fling. `aside` moves it off the middle of the list, and `stroke` gives it outright.
 * Resolves to its length in pixels.
 */
export async function scrollOnce(
  step: Step,
  direction: Direction,
  share: number,
  seen: Observation | null,
  { aside, flingMs, stroke }: { aside?: boolean; flingMs?: number; stroke?: Stroke } = {},
): Promise<number> {
  await step.hold();
  const geometry = seen?.geometry ?? step.geometry ?? (await step.phone.geometry());
  const list = scrollArea(direction, seen?.tree, geometry, targetOf(step));
  const lane = aside ? pointWithin(list, isVertical(direction) ? [0.2, 0.5] : [0.5, 0.2]) : centre(list);
  const [from, to] =
    stroke ?? strokeThrough(targetOf(step) ?? lane, opposite[direction], share, list, geometry.input);
  step.geometry = geometry;
  await sendGesture(step, [flingMs ? flickPath(from, to, flingMs) : dragPath(from, to, strokeMs)]);
  return Math.abs(to.x - from.x) + Math.abs(to.y - from.y);
}

export const scroll: ActionOf<typeof specs.scroll> = {
  // Where a tree is read anyway, the stroke goes through the list, and not through whatever lies in the middle of the screen.
  prepare: async (_, step) => {
    if (step.policy.keepsEvidence || step.gateReadsTree) await step.lookBefore({ tree: 'optional' });
  },
  perform: async ({ direction, pages, dp }, step) => {
    const geometry = (step.geometry ??= await step.phone.geometry());
    const far = dp
      ? shareOf(dp, direction, scrollArea(direction, step.before?.tree, geometry, targetOf(step)), step)
      : pages;
    for (const share of strokeShares(far)) await scrollOnce(step, direction, share, step.before);
  },
};

export const wheel: ActionOf<typeof specs.wheel> = {
  perform: async ({ notches }, step) => {
    const { at } = await areaOf(step);
    await step.send((options) => step.phone.input.wheel(at, 0, notches, options));
  },
};

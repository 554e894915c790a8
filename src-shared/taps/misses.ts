/** Misses that are no offset: the tap went where it was aimed, and the element was not ready for it. */
import { contains } from '../geometry/bounds';
import { middleOf } from '../geometry/offset/cause';
import { gap, type Pair } from '../geometry/offset/mapping';
import { point, type Bounds, type DisplayGeometry } from '../geometry/spaces';
import { reach, tapReceiverAt } from '../tree/hit-test';
import { sameElement } from '../tree/identity';
import type { UiNode } from '../tree/model';
import { captionOf, isInside, shortClass, shortId, tapOwner, type Nodes } from '../tree/nodes';
import { cureFor } from './cures';
import type { NamedElement } from './model';
import type { TapTool } from './tools';

export interface Evidence {
  tool?: TapTool;
  /** Null for a click on an element, which goes to its middle. */
  tap: Pair | null;
  /** The screen just before the tap, and the element that was meant on it. */
  tree: Nodes | null;
  node: UiNode | null;
  /** Where the element was when the tap came, if there is no node. */
  bounds: Bounds | null;
  /** What the tool's record says of this same element. */
  recorded: NamedElement | null;
  /** Trees from before `tree`, the newest first. */
  earlier: Nodes[];
  systemAreas: DisplayGeometry['systemAreas'];
  /** Whether the picture was changing when the tap came; null when no video tells. */
  moving: boolean | null;
}

export interface Miss {
  id: 'moved' | 'covered' | 'disabled' | 'restless';
  /** One sentence. */
  summary: string;
  cure: string;
  /** Where the element was before, or what covers it. */
  other: Bounds | null;
}

const generalCures: Record<Miss['id'], string> = {
  moved: 'Read the element’s place again just before the tap, once the screen has stopped changing.',
  covered: 'Close what lies over it, or wait until it has gone, before the tap.',
  disabled: 'Wait until it is enabled, and check the steps that should enable it.',
  restless: 'Wait for the animation or the scroll to end before the tap.',
};

function nameOf(tree: Nodes, node: UiNode): string {
  const caption = captionOf(tree, node);
  return caption
    ? `“${caption.slice(0, 60)}”`
    : shortId(node)
      ? `#${shortId(node)}`
      : `the ${shortClass(node)}`;
}

function describeMove(from: Bounds, to: Bounds): string {
  const [[x, y], [toX, toY]] = [middleOf(from), middleOf(to)];
  return Math.abs(toY - y) >= Math.abs(toX - x)
    ? `${Math.abs(toY - y)} px ${toY > y ? 'down' : 'up'}`
    : `${Math.abs(toX - x)} px to the ${toX > x ? 'right' : 'left'}`;
}

/** Null when the evidence shows none of these, which leaves an offset. */
export function findMiss({
  tool,
  tap,
  tree,
  node,
  recorded,
  earlier,
  systemAreas,
  moving,
  ...rest
}: Evidence): Miss | null {
  const bounds = node?.bounds ?? rest.bounds;
  const at = tap ?? (bounds && middleOf(bounds));
  const name = tree && node ? nameOf(tree, node) : recorded ? `“${recorded.name}”` : 'the element';
  const miss = (id: Miss['id'], sentence: string, other: Bounds | null = null): Miss => ({
    id,
    summary: `${sentence[0]?.toUpperCase()}${sentence.slice(1)}.`,
    cure: cureFor(id, tool, generalCures[id]),
    other,
  });
  const holdsTap = (area: Bounds | null | undefined): area is Bounds =>
    Boolean(area && at && contains(area, point('input', ...at)));

  if (bounds && !holdsTap(bounds)) {
    // Maestro reads the element again before it taps, so a tap elsewhere shows that the element had moved.
    if (tool === 'maestro' && !node && tap && bounds === recorded?.bounds) {
      return miss(
        'moved',
        `${name} moved ${describeMove(bounds, [...tap, ...tap])} between Maestro’s two readings, so the screen was not at rest`,
        bounds,
      );
    }
    const places = [
      recorded?.bounds,
      ...earlier.map((before) => tree && node && sameElement(tree, node, before)?.bounds),
    ];
    const was = places.find((place) => holdsTap(place) && gap(middleOf(place), middleOf(bounds)) > 0);
    // A model's box that lies elsewhere is the model's aim, and no proof that the element was ever there.
    if (was && (tool !== 'midscene' || was !== recorded?.bounds)) {
      return miss(
        'moved',
        `${name} moved ${describeMove(was, bounds)} after it was read, and the tap went where it had been`,
        was,
      );
    }
  } else {
    const keyboard = systemAreas?.find(({ kind, bounds: area }) => kind === 'keyboard' && holdsTap(area));
    if (keyboard) return miss('covered', `the keyboard lay over ${name}, and took the tap`, keyboard.bounds);
    const owner = tree && node && (tapOwner(tree, node) ?? node);
    const receiver = tree && at && tapReceiverAt(tree, point('input', ...at));
    if (
      tree &&
      node &&
      owner &&
      receiver &&
      receiver !== owner &&
      !isInside(tree, receiver, owner) &&
      !isInside(tree, owner, receiver)
    ) {
      const reached = reach(tree, node, null);
      if (reached.state !== 'free' || reached.through !== receiver) {
        return miss(
          'covered',
          `${nameOf(tree, receiver)} lay over ${name}, and took the tap`,
          receiver.bounds,
        );
      }
    }
    if (node && owner ? !node.enabled || !owner.enabled : recorded?.enabled === false) {
      return miss('disabled', `the tap hit ${name}, but it was disabled`);
    }
  }
  return moving ? miss('restless', `the tap on ${name} came while the screen was still moving`) : null;
}

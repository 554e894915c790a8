import { area, boundsSize, sameBounds } from '../geometry/bounds';
import type { UiNode } from '../tree/model';
import {
  ancestorsOf,
  captionOf,
  descendantsOf,
  isEditable,
  isKind,
  isShown,
  labelOf,
  takesTaps,
} from '../tree/nodes';
import type { Subject } from './subject';

/** Dividers, bullets and a rating's stars are thinner than this share of the screen's short side: about 12 dp. */
const THINNEST = 1 / 32;
/** A node that takes taps over more of the screen than this is a page or a sheet, and not a control. */
const LARGEST = 1 / 3;

function isWidget(node: UiNode): boolean {
  return isEditable(node) || isKind(node, 'toggle') || /Button|Spinner|SeekBar/.test(node.class);
}

function mayShowIcon(subject: Subject, node: UiNode): boolean {
  const ink = subject.ink(node);
  return ink === undefined || (ink !== null && (node.class.includes('Image') || !ink.isCut));
}

/**
 * What a person would call a control. Some toolkits mark every view as clickable, and WebViews every line of
 * text, so being clickable is not enough.
 */
export function controlsOf(subject: Subject): UiNode[] {
  const { tree, geometry } = subject;
  const screen = geometry?.input ?? boundsSize(tree.nodes[0]?.bounds ?? [0, 0, 0, 0]);
  const isPage = (node: UiNode): boolean => area(node.bounds) > screen.width * screen.height * LARGEST;
  const isThin = (node: UiNode): boolean => {
    const { width, height } = boundsSize(node.bounds);
    return Math.min(width, height) < Math.min(screen.width, screen.height) * THINNEST;
  };

  const isControl = (node: UiNode): boolean => {
    if (isWidget(node)) return true;
    if (subject.isInPage(node)) return node.focusable && !captionOf(tree, node) && !isThin(node);
    if (labelOf(node)) return !isPage(node);
    if (isThin(node) || isPage(node) || node.scrollable) return false;
    const inner = descendantsOf(tree, node).filter((each) => takesTaps(each) && isShown(each));
    if (!captionOf(tree, node))
      return inner.length === 0 && boundsSize(node.bounds).width < screen.width && mayShowIcon(subject, node);
    // A bare group around a label is a control only if it is not a mere part of one.
    const outer = ancestorsOf(tree, node).find(takesTaps);
    return (
      (!outer || isPage(outer)) &&
      !inner.some((each) => sameBounds(each.bounds, node.bounds) && labelOf(each))
    );
  };
  return tree.nodes.filter(
    (node) => takesTaps(node) && node.enabled && subject.shows(node) && isControl(node),
  );
}

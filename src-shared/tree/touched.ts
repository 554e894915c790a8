import type { Point } from '../geometry/spaces';
import { shorten } from '../text';
import { nodesAt, tapReceiverAt } from './hit-test';
import type { UiNode } from './model';
import { captionOf, isEditable, isInside, isReadable, labelOf, type Nodes } from './nodes';
import { windowOf } from './windows';

const LONGEST_NAME = 60;

/** A field goes by its hint, since its text is whatever was typed into it. */
export function fullNameOf(tree: Nodes, node: UiNode): string {
  return isEditable(node) ? node.hint || node.desc : captionOf(tree, node);
}

export function nameOf(tree: Nodes, node: UiNode): string {
  return shorten(fullNameOf(tree, node).replace(/\s+/g, ' ').trim(), LONGEST_NAME);
}

/** What a person would say they touched. Never a key of the keyboard or of a PIN pad, which would spell a password. */
export function touchedNode(tree: Nodes, at: Point<'input'>): UiNode | undefined {
  const receiver = tapReceiverAt(tree, at);
  const isPage = receiver && !isEditable(receiver) && (receiver.scrollable || receiver.parent === null);
  const node =
    receiver && !isPage
      ? receiver
      : nodesAt(tree, at).find(
          (each) => isReadable(labelOf(each)) && (!receiver || isInside(tree, each, receiver)),
        );
  if (!node || windowOf(tree, node)?.kind === 'keyboard') return undefined;
  const isDigit = /^\d\b/.test(nameOf(tree, node));
  return isDigit && tree.nodes.some(({ password }) => password) ? undefined : node;
}

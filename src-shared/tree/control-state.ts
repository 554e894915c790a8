/** A control and its label are one thing. Compose, Flutter and React Native put the state on one and the text on the other. */
import { isLarge } from './covers';
import { touchAreaOf } from './hit-test';
import type { UiNode } from './model';
import { descendantsOf, isKind, isShown, takesTaps, type Nodes } from './nodes';
import { placementOf, type Placement } from './placement';

export type States = Pick<UiNode, 'enabled' | 'checked' | 'selected' | 'focused'>;

/** A node with more than this is a container. */
const LABELS_OF_CONTROL = 4;
const NODES_OF_ROW = 32;

/** A chosen tab and a disabled button are often not clickable, and are then known by their state. */
function isControl(placed: Placement): boolean {
  const { node, labels } = placed;
  const hasState = node.selected || node.focused || !node.enabled;
  return takesTaps(node) || (hasState && labels <= LABELS_OF_CONTROL && !isLarge(placed));
}

/** The control that the node is, or is the label of. A list or a page around it is none. */
export function controlOf(tree: Nodes, node: UiNode): UiNode | null {
  if (takesTaps(node)) return node;
  const placed = placementOf(tree, node);
  for (let each = placed.parent; each && !each.node.scrollable; each = each.parent) {
    if (!isControl(each)) continue;
    if (each.labels <= LABELS_OF_CONTROL || !isLarge(each)) return each.node;
    break;
  }
  return touchAreaOf(tree, node);
}

/** The one switch of a row. */
function toggleIn(tree: Nodes, control: UiNode): UiNode | null {
  const { order, end } = placementOf(tree, control);
  if (isKind(control, 'toggle') || end - order > NODES_OF_ROW) return null;
  const [only, second] = descendantsOf(tree, control).filter(
    (each) => isKind(each, 'toggle') && isShown(each),
  );
  return second ? null : (only ?? null);
}

/** The states of the node as a person sees them, whether it or its control reports them. */
export function statesOf(tree: Nodes, node: UiNode): States {
  const control = controlOf(tree, node) ?? node;
  const toggle = isKind(node, 'toggle') ? node : (toggleIn(tree, control) ?? control);
  return {
    enabled: node.enabled && control.enabled,
    checked: node.checked || toggle.checked,
    selected: node.selected || control.selected,
    focused: node.focused || control.focused,
  };
}

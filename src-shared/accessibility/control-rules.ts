import { centre, contains, formatBounds } from '../geometry/bounds';
import { groupBy } from '../group-by';
import { controlLabelledBy } from '../tree/labelled-control';
import { normalizeLabel } from '../tree/labels';
import type { UiNode } from '../tree/model';
import {
  ancestorsOf,
  captionOf,
  descendantsOf,
  isEditable,
  isInside,
  isKind,
  isReadable,
  isShown,
  labelOf,
  takesTaps,
} from '../tree/nodes';
import { SOURCE_ABILITIES } from '../tree/sources';
import { rootOf } from '../tree/windows';
import type { Measurement } from './model';
import type { Subject } from './subject';

/** Android's sizes, as Google's Accessibility Test Framework applies them, and WCAG 2.5.8's for a web page. */
const SMALLEST_DP = { usual: 48, atScreenEdge: 32, inPage: 24 };
/** A control's label is looked for among this many nodes on either side of it. */
const NEIGHBOURS = 8;

export function smallTarget(subject: Subject, node: UiNode): Measurement | null {
  const { tree, geometry } = subject;
  const size = subject.sizeInDp(node);
  // A switch that only shows a state leaves its taps to the row.
  if (!size || !geometry || !(node.clickable || node.longClickable)) return null;
  const needed = (axis: 'width' | 'height'): number => {
    const [start, end] =
      axis === 'width' ? [node.bounds[0], node.bounds[2]] : [node.bounds[1], node.bounds[3]];
    if (subject.isInPage(node)) return SMALLEST_DP.inPage;
    return start <= 0 || end >= geometry.input[axis] ? SMALLEST_DP.atScreenEdge : SMALLEST_DP.usual;
  };
  const short = (['width', 'height'] as const).filter(
    (axis) => size[axis] < needed(axis) && !subject.isCutByList(node, axis),
  );
  if (short.length === 0) return null;

  const measured = `${size.width}×${size.height} dp`;
  const row = ancestorsOf(tree, node).find((each) => each.clickable);
  const rowSize = row && subject.sizeInDp(row);
  const mayStandForRow =
    isKind(node, 'toggle') || (row && labelOf(node) && labelOf(node) === captionOf(tree, row));
  if (mayStandForRow && rowSize && short.every((axis) => rowSize[axis] >= needed(axis))) {
    const message = `It is ${measured}, inside a row that may do the same when tapped.`;
    return { rule: 'small-target', node: node.index, measured: null, message };
  }
  const message = `It is ${measured}, and needs ${needed('width')}×${needed('height')}.`;
  return { rule: 'small-target', node: node.index, measured, message };
}

function hasLabelBeside({ tree }: Subject, node: UiNode): boolean {
  const kind = isEditable(node) ? 'input' : isKind(node, 'toggle') ? 'toggle' : null;
  return tree.nodes
    .slice(Math.max(0, node.index - NEIGHBOURS), node.index + NEIGHBOURS)
    .some(
      (other) =>
        other !== node &&
        !other.scrollable &&
        isReadable(labelOf(other)) &&
        ((!(takesTaps(other) && other.enabled) && contains(node.bounds, centre(other.bounds))) ||
          (kind !== null && controlLabelledBy(tree, other, kind) === node)),
    );
}

export function missingLabel(subject: Subject, node: UiNode): Measurement | null {
  const { tree } = subject;
  if (!isEditable(node)) {
    // The label of a row that is half scrolled out may be in the other half.
    const mayHideLabel = !/Button|Image/.test(node.class) && subject.isCutByList(node, 'height');
    if (captionOf(tree, node) || mayHideLabel || hasLabelBeside(subject, node)) return null;
    const message = 'A screen reader has nothing to say for it, and a test no name to find it by.';
    return { rule: 'no-label', node: node.index, measured: 'no text or description', message };
  }
  const inside = descendantsOf(tree, node).map(labelOf);
  if ([node.hint, node.desc, ...inside].some(isReadable) || hasLabelBeside(subject, node)) return null;
  const base = { rule: 'field-without-label', node: node.index } as const;
  const seesHints = SOURCE_ABILITIES[tree.source].hints || tree.nodes.some(({ hint }) => hint !== '');
  if (!seesHints && (node.text !== '' || subject.ink(node) !== null))
    return { ...base, measured: null, message: 'The field may have a hint, which this tree cannot show.' };
  return { ...base, measured: 'no hint or label', message: 'Nothing says what to type into it.' };
}

/** What a screen reader says: the control's own label, or else all the labels inside it. */
function spoken({ tree }: Subject, node: UiNode): string {
  if (isEditable(node)) return normalizeLabel(node.desc || node.hint);
  const parts = node.desc ? [node.desc] : [node, ...descendantsOf(tree, node).filter(isShown)].map(labelOf);
  return normalizeLabel(parts.filter(isReadable).join(', '));
}

function groupsBy(subject: Subject, nodes: UiNode[], keyOf: (node: UiNode) => string): UiNode[][] {
  const groups = groupBy(nodes.filter(keyOf), (node) => `${rootOf(subject.tree, node).index} ${keyOf(node)}`);
  return [...groups.values()].filter((group) => group.length > 1);
}

export function duplicateLabels(subject: Subject, controls: UiNode[]): Measurement[] {
  return groupsBy(subject, controls, (node) => spoken(subject, node).toLowerCase()).flatMap((group) => {
    // A row and the button inside it are one place to a person.
    const apart = group.filter(
      (node, at) => at === 0 || !isInside(subject.tree, node, group[at - 1] ?? node),
    );
    if (apart.length < 2) return [];
    return apart.map((node) => ({
      rule: 'duplicate-label',
      node: node.index,
      measured: `${apart.length} controls`,
      message: `${apart.length} controls are all read out as ${JSON.stringify(spoken(subject, node))}.`,
    }));
  });
}

export function sharedBounds(subject: Subject, controls: UiNode[]): Measurement[] {
  const isControl = new Set(controls);
  const clickable = subject.tree.nodes.filter((node) => node.clickable && node.enabled && isShown(node));
  return groupsBy(subject, clickable, (node) => formatBounds(node.bounds)).flatMap((group) => {
    const node = group.findLast((each) => isControl.has(each));
    if (!node || subject.isInPage(node)) return [];
    const message = `${group.length} clickable elements have these bounds, and a tap reaches only one.`;
    return { rule: 'shared-bounds', node: node.index, measured: `${group.length} elements`, message };
  });
}

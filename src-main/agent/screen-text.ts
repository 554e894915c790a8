import { summarizeFocus } from '@shared/focus';
import { area, centre, contains } from '@shared/geometry/bounds';
import { inputToUnit } from '@shared/geometry/display';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import type { BlankCause, Observation } from '@shared/observation';
import { shorten } from '@shared/text';
import { controlOf, statesOf } from '@shared/tree/control-state';
import { sight } from '@shared/tree/hit-test';
import type { UiNode, UiTree } from '@shared/tree/model';
import {
  ancestorsOf,
  captionOf,
  descendantsOf,
  focusedNode,
  hasUsableLabels,
  isEditable,
  isInteractive,
  isKind,
  isReadable,
  labelOf,
  maskedText,
  perTree,
  shortId,
  tapOwner,
} from '@shared/tree/nodes';
import { isInBarOrKeyboard, rootOf } from '@shared/tree/windows';
import { hasDialog, obstacleOf } from './obstacles';

const maxListed = 200;
const maxLabel = 160;
/** A clickable node with more labels than this is a container, not one control. */
const maxLabelsOfControl = 4;
const rowDepth = 4;
const maxRowShare = 0.5;
const maxChanges = 4;

export const blankReasons: Record<BlankCause, string> = {
  'secure-window': 'the app forbids screenshots',
  'screen-off': 'the screen is off',
  'wrong-display': 'it shows another display',
  'stalled-stream': 'the video has stalled',
  secret: 'this screen may show a typed secret',
  unknown: 'the cause is unknown',
};

/** Why no target can be taken from this tree; null when one can. */
export function treeProblem(tree: UiTree | null): string | null {
  if (!tree) return 'The tree was not read.';
  if (tree.status === 'failed') return `The tree could not be read. ${tree.reason ?? ''}`.trim();
  if (tree.status === 'empty') return 'The tree is empty.';
  return hasUsableLabels(tree)
    ? null
    : 'The tree is unusable: the app draws this screen itself and labels nothing.';
}

/**
 * What a person could read or touch. A row is left out when the label inside it stands for it. The keyboard
 * and the bars are left out too: actions of their own type, and go back or home.
 */
export function listedNodes(tree: UiTree, geometry: DisplayGeometry): UiNode[] {
  return tree.nodes.filter((node) => {
    const standsAlone = node.scrollable || node.checkable || node.focused || isEditable(node);
    const matters =
      standsAlone || isReadable(labelOf(node)) || (isInteractive(node) && !captionOf(tree, node));
    return matters && !isInBarOrKeyboard(tree, node) && sight(tree, node, geometry).state !== 'hidden';
  });
}

function roleOf(tree: UiTree, node: UiNode): string {
  if (isEditable(node)) return node.password ? 'password field' : 'field';
  if (isKind(node, 'toggle')) return `toggle ${node.checked ? 'on' : 'off'}`;
  if (node.scrollable) return 'scrollable';
  const control = controlOf(tree, node);
  if (control?.checkable) return `toggle ${control.checked ? 'on' : 'off'}`;
  return (control ?? tapOwner(tree, node)) ? 'button' : 'text';
}

function quarterOf(node: UiNode, geometry: DisplayGeometry): string {
  const { x, y } = inputToUnit(centre(node.bounds), geometry.input);
  return `${y < 0.25 ? 'top' : y > 0.75 ? 'bottom' : 'middle'} ${x < 0.33 ? 'left' : x > 0.67 ? 'right' : 'centre'}`;
}

/** Labels are JSON strings, so that none can pass for a line of its own. */
function quote(text: string): string {
  return JSON.stringify(shorten(text, maxLabel));
}

function nameOf(node: UiNode): string {
  return isEditable(node) ? node.desc || node.hint : labelOf(node);
}

/** The first other label of the smallest group that the node is in: the product beside an "Add" button. */
export function rowOf(tree: UiTree, node: UiNode): string | null {
  const own = nameOf(node);
  for (const group of [node, ...ancestorsOf(tree, node).slice(0, rowDepth)]) {
    // A sliver of a row at a list's edge has lost its labels, and those of the other rows are not its own.
    if (group.scrollable || area(group.bounds) > maxRowShare * area(rootOf(tree, node).bounds)) break;
    const other = descendantsOf(tree, group).find(
      (each) => !isEditable(each) && isReadable(labelOf(each)) && labelOf(each) !== own,
    );
    if (other) return labelOf(other);
  }
  return null;
}

const nameCounts = perTree((tree) => {
  const counts = new Map<string, number>();
  for (const node of tree.nodes)
    if (!isInBarOrKeyboard(tree, node)) counts.set(nameOf(node), (counts.get(nameOf(node)) ?? 0) + 1);
  return counts;
});

/** Whether another element of the screen has the same label. */
export function hasNamesake(tree: UiTree, node: UiNode): boolean {
  return (nameCounts(tree).get(nameOf(node)) ?? 0) > 1;
}

interface Line {
  node: UiNode;
  /** What it is, which stays the same while its state changes. */
  identity: string;
  text: string;
}

function describe(tree: UiTree, node: UiNode, others: UiNode[], geometry: DisplayGeometry): Line {
  const label = nameOf(node);
  const parts = isReadable(label) ? [label, ...others.map(labelOf)].map(quote) : [];
  const described = isReadable(node.desc) && node.desc.trim() !== label.trim();
  if (described) parts.push(`described ${quote(node.desc)}`);
  if (!isReadable(label) || (!described && others.length === 0 && hasNamesake(tree, node))) {
    const row = node.scrollable ? null : rowOf(tree, node);
    const isSwitchOfRow = row !== null && isKind(node, 'toggle');
    if (node.id && !isSwitchOfRow && !(row && isReadable(label))) parts.push(`id=${quote(shortId(node))}`);
    if (row) parts.push(`near ${quote(row)}`);
    if (!node.scrollable && !isSwitchOfRow && !(row && isReadable(label)))
      parts.push(`(${quarterOf(node, geometry)})`);
  }
  const identity = parts.join(' ');
  if (isEditable(node) && node.text && node.text !== node.hint) {
    parts.push(node.password ? 'filled' : `holds ${quote(maskedText(node))}`);
  }
  const { enabled, selected } = statesOf(tree, node);
  if (!enabled) parts.push('disabled');
  if (selected) parts.push('selected');
  if (node.focused) parts.push('focused');
  return { node, identity, text: [roleOf(tree, node), ...parts].join(' ') };
}

/** The labels of one control, such as a row's title and price, share a line. */
function linesOf(tree: UiTree, nodes: UiNode[], geometry: DisplayGeometry): Line[] {
  const groups = new Map<UiNode, UiNode[]>();
  for (const node of nodes) {
    const isLabel = !isInteractive(node) && !node.focused && isReadable(labelOf(node));
    const control = (isLabel && tapOwner(tree, node)) || node;
    groups.set(control, [...(groups.get(control) ?? []), node]);
  }
  return [...groups]
    .flatMap(([control, group]) =>
      group.length > maxLabelsOfControl || (group.includes(control) && !isReadable(labelOf(control)))
        ? group.map((node) => [node])
        : [group],
    )
    .flatMap(([first, ...others]) => (first ? describe(tree, first, others, geometry) : []))
    .sort((a, b) => a.node.index - b.node.index);
}

/** Null when the trees cannot tell. */
function compare(
  before: Observation,
  after: Observation,
): { appeared: Line[]; gone: Line[]; isOther: boolean } | null {
  const [was, is] = [before, after].map(({ tree, geometry }) => {
    if (!tree || tree.status === 'failed') return null;
    if (treeProblem(tree)) return [];
    // The clock of the shade or the lock screen changes by itself.
    const nodes = listedNodes(tree, geometry).filter((node) => !node.id.endsWith(':id/clock'));
    return linesOf(tree, nodes.slice(0, maxListed), geometry);
  });
  if (!was || !is) return null;
  const appeared = is.filter(({ text }) => !was.some((line) => line.text === text));
  const gone = was.filter(({ identity }) => !is.some((line) => line.identity === identity));
  const isNew = appeared.some(({ identity }) => !was.some((line) => line.identity === identity));
  const isBare = is.length === 0 && was.length > 0;
  return { appeared, gone, isOther: isBare || (isNew && gone.length >= was.length / 2) };
}

/** Another activity, or in an app of one activity, a screen on which half of the elements are gone. */
export function isOtherScreen(before: Observation, after: Observation): boolean {
  const [was, is] = [before, after].map(({ foreground }) => `${foreground?.package}/${foreground?.activity}`);
  return was !== is || (compare(before, after)?.isOther ?? false);
}

/** What appeared, went or changed its state. Empty when nothing did, or the trees cannot tell. */
export function describeChange(before: Observation, after: Observation): string {
  const { appeared = [], gone = [], isOther } = compare(before, after) ?? {};
  const list = (title: string, lines: Line[]): string[] => {
    const more = lines.length > maxChanges ? `, and ${lines.length - maxChanges} more` : '';
    const named = lines.slice(0, maxChanges).map(({ text }) => shorten(text, 70));
    return lines.length > 0 ? [`${title}: ${named.join(', ')}${more}.`] : [];
  };
  const app = after.foreground?.package;
  const other = app && app !== before.foreground?.package ? `${app}, ` : '';
  const changes = !isOther
    ? [...list('Now', appeared), ...list('Gone', gone)]
    : appeared.length > 0
      ? list('Then it showed', appeared)
      : [`Then it showed ${other}a screen with no labels.`];
  const keyboard = hasKeyboard(after);
  if (keyboard !== hasKeyboard(before)) changes.push(`The keyboard ${keyboard ? 'opened' : 'closed'}.`);
  return changes.join(' ');
}

function hasKeyboard({ tree, geometry }: Observation): boolean {
  const windows = tree?.nodes.flatMap(({ window }) => window ?? []) ?? [];
  return [...windows, ...(geometry.systemAreas ?? [])].some(({ kind }) => kind === 'keyboard');
}

/** The words on a screen, in their order. What a field holds is left out: somebody typed it. */
export function labelsOn({ tree, geometry }: Observation): string[] {
  const nodes = tree && !treeProblem(tree) ? listedNodes(tree, geometry).slice(0, maxListed) : [];
  return nodes.flatMap((node) =>
    !isEditable(node) && isReadable(labelOf(node)) ? shorten(labelOf(node), maxLabel) : [],
  );
}

/** On a touch screen only a text field or a list holds the focus. */
export function hasRemoteFocus(tree: UiTree): boolean {
  const focused = focusedNode(tree);
  return focused !== null && !isEditable(focused) && !focused.scrollable;
}

/** The screen as a model reads it, with everything that it cannot see said outright. */
export function describeScreen(
  screen: Observation,
  { firstNumber = 0, keeps }: { firstNumber?: number; keeps?: (node: UiNode) => boolean } = {},
): string {
  const { tree, geometry, foreground, picture, outdated } = screen;
  const lines = [`App in front: ${foreground?.package ?? 'unknown'}`];
  if (hasKeyboard(screen)) lines.push('The keyboard is open.');
  if (picture?.blank)
    lines.push(`No picture is attached: it is blank, and ${blankReasons[picture.blank.cause]}.`);
  if (!tree) return lines.join('\n');
  const problem = treeProblem(tree);
  if (problem) return [...lines, problem].join('\n');
  const nodes = listedNodes(tree, geometry).filter((node) => keeps?.(node) ?? true);
  const listed = linesOf(tree, nodes.slice(0, maxListed), geometry);
  if (hasDialog(tree, geometry, foreground?.package))
    lines.push('A dialog or menu is on top. Answer or close it to reach what is behind.');
  if (outdated)
    lines.push('Your last action changed only its own row. The picture shows that row as it is now.');
  lines.push('Elements:');
  for (const { node, text } of listed) {
    const hasChanged = outdated && contains(outdated, centre(node.bounds)) && !node.scrollable;
    const remark = hasChanged ? 'before your last action' : obstacleOf(tree, node, geometry);
    lines.push(`[${firstNumber + node.index}] ${text}${remark ? ` (${remark})` : ''}`);
  }
  const { focused } = summarizeFocus(tree);
  if (focused && hasRemoteFocus(tree))
    lines.push(`Focus is on [${firstNumber + focused.node}] ${shorten(JSON.stringify(focused.labels), 400)}`);
  if (nodes.length > maxListed) {
    lines.push(
      `The list is truncated: ${nodes.length - maxListed} more elements can be named by their text.`,
    );
  }
  if (tree.status === 'truncated')
    lines.push('The tree is truncated: what is not listed may still be on the screen.');
  return lines.join('\n');
}

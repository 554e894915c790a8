import { summarizeFocus } from '@shared/focus';
import { area, centre } from '@shared/geometry/bounds';
import { inputToUnit } from '@shared/geometry/display';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import type { BlankCause, Observation } from '@shared/observation';
import { visibleBounds } from '@shared/tree/hit-test';
import type { UiNode, UiTree } from '@shared/tree/model';
import {
  ancestorsOf,
  captionOf,
  hasUsableLabels,
  isEditable,
  isInteractive,
  isKind,
  isReadable,
  labelOf,
  shortId,
  tapOwner,
} from '@shared/tree/nodes';

const maxListed = 200;
const maxLabel = 160;

export const blankReasons: Record<BlankCause, string> = {
  'secure-window': 'the app forbids screenshots',
  'screen-off': 'the screen is off',
  'wrong-display': 'it shows another display',
  'stalled-stream': 'the video has stalled',
  unknown: 'the cause is unknown',
};

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…` : text;
}

/** Why no target can be taken from this tree; null when one can. */
export function treeProblem(tree: UiTree | null): string | null {
  if (!tree) return 'The tree was not read.';
  if (tree.status === 'failed') return `The tree could not be read. ${tree.reason ?? ''}`.trim();
  if (tree.status === 'empty') return 'The tree is empty.';
  return hasUsableLabels(tree)
    ? null
    : 'The tree is unusable: the app draws this screen itself and labels nothing.';
}

/** What a person could read or touch. A row is left out when the label inside it stands for it. */
export function listedNodes(tree: UiTree, geometry: DisplayGeometry): UiNode[] {
  return tree.nodes.filter((node) => {
    const standsAlone = node.scrollable || node.checkable || node.focused || isEditable(node);
    const matters =
      standsAlone || isReadable(labelOf(node)) || (isInteractive(node) && !captionOf(tree, node));
    return matters && area(visibleBounds(tree, node, geometry)) > 0;
  });
}

function roleOf(tree: UiTree, node: UiNode): string {
  if (isEditable(node)) return node.password ? 'password field' : 'field';
  if (isKind(node, 'toggle')) return `toggle ${node.checked ? 'on' : 'off'}`;
  if (node.scrollable) return 'scrollable';
  return tapOwner(tree, node) ? 'button' : 'text';
}

function quarterOf(node: UiNode, geometry: DisplayGeometry): string {
  const { x, y } = inputToUnit(centre(node.bounds), geometry.input);
  return `${y < 0.25 ? 'top' : y > 0.75 ? 'bottom' : 'middle'} ${x < 0.33 ? 'left' : x > 0.67 ? 'right' : 'centre'}`;
}

/** Labels are JSON strings, so that none can pass for a line of its own. */
function describe(tree: UiTree, node: UiNode, geometry: DisplayGeometry): string {
  const quote = (text: string): string => JSON.stringify(shorten(text, maxLabel));
  const parts = [`[${node.index}]`, roleOf(tree, node)];
  const label = isEditable(node) ? node.desc || node.hint : labelOf(node);
  if (isReadable(label)) parts.push(quote(label));
  else {
    const near = node.scrollable
      ? ''
      : [node, ...ancestorsOf(tree, node).slice(0, 2)].map((each) => captionOf(tree, each)).find(Boolean);
    if (node.id) parts.push(`id=${quote(shortId(node))}`);
    if (near && !isEditable(node)) parts.push(`near ${quote(near)}`);
    parts.push(`(${quarterOf(node, geometry)})`);
  }
  if (isEditable(node) && node.text && node.text !== node.hint) {
    parts.push(node.password ? 'filled' : `holds ${quote(node.text)}`);
  }
  if (!node.enabled) parts.push('disabled');
  if (node.selected) parts.push('selected');
  if (node.focused) parts.push('focused');
  return parts.join(' ');
}

/** The screen as a model reads it, with everything that it cannot see said outright. */
export function describeScreen({ tree, geometry, foreground, picture }: Observation): string {
  const lines = [`App in front: ${foreground?.package ?? 'unknown'}`];
  if (geometry.systemAreas?.some(({ kind }) => kind === 'keyboard')) lines.push('The keyboard is open.');
  if (picture?.blank)
    lines.push(`No picture is attached: it is blank, and ${blankReasons[picture.blank.cause]}.`);
  if (!tree) return lines.join('\n');
  const problem = treeProblem(tree);
  if (problem) return [...lines, problem].join('\n');
  const nodes = listedNodes(tree, geometry);
  lines.push('Elements:', ...nodes.slice(0, maxListed).map((node) => describe(tree, node, geometry)));
  const { focused } = summarizeFocus(tree);
  if (focused) lines.push(`Focus is on [${focused.node}] ${shorten(JSON.stringify(focused.labels), 400)}`);
  if (nodes.length > maxListed) {
    lines.push(
      `The list is truncated: ${nodes.length - maxListed} more elements can be named by their text.`,
    );
  }
  if (tree.status === 'truncated')
    lines.push('The tree is truncated: what is not listed may still be on the screen.');
  return lines.join('\n');
}

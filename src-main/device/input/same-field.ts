/** Whether a field in a later tree is the one that was typed into. In Compose, Flutter and React Native it has no id. */
import type { UiNode, UiTree } from '@shared/tree/model';
import { descendantsOf, isEditable, isReadable, labelOf, tapOwner } from '@shared/tree/nodes';
import { rootOf } from '@shared/tree/windows';

/** The likeliest one. Its text and place change with typing, and a code's boxes share one id. */
export function likeliestField(before: UiTree, field: UiNode, now: UiTree): UiNode | null {
  const alike = ({ nodes }: UiTree): UiNode[] =>
    nodes.filter((node) => isEditable(node) && node.id === field.id && node.password === field.password);
  const [earlier, later] = [alike(before), alike(now)];
  // Where the keyboard has pushed some of them out of the tree, only the focus can tell.
  if (earlier.length !== later.length) return later.find(({ focused }) => focused) ?? null;
  return later[earlier.indexOf(field)] ?? null;
}

/** Counters and countdowns change by themselves. */
const withoutNumbers = (label: string): string => label.replace(/\d+/g, '');

/** The headings and captions that come before the field, the nearest last. */
function captionsBefore(tree: UiTree, field: UiNode): string[] {
  return tree.nodes
    .slice(rootOf(tree, field).index, field.index)
    .filter((node) => isReadable(labelOf(node)) && !tapOwner(tree, node))
    .map((node) => withoutNumbers(labelOf(node)));
}

/** Flutter joins label and placeholder in the hint, and Compose makes them children. A placeholder goes with typing. */
function ownNames(tree: UiTree, field: UiNode): string[] {
  const inner = descendantsOf(tree, field).map(({ text }) => text);
  return [...field.hint.split(/\n|, /), ...inner].map(withoutNumbers).filter((name) => /\p{L}/u.test(name));
}

/** Whether its app, its own names or its caption say that `now` is another field. */
export function isAnotherField(before: UiTree, field: UiNode, tree: UiTree, now: UiNode): boolean {
  const [oldNames, names] = [ownNames(before, field), ownNames(tree, now)];
  if (now.package !== field.package) return true;
  if (oldNames.length > 0 && names.length > 0) return !names.some((name) => oldNames.includes(name));
  const [caption, captions] = [captionsBefore(before, field).at(-1), captionsBefore(tree, now)];
  // The keyboard may have pushed every caption out of the tree.
  return caption !== undefined && captions.length > 0 && !captions.includes(caption);
}

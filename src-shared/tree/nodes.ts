import { shorten } from '../text';
import { secretMask } from '../prompt-secrets';
import type { UiNode, UiTree } from './model';
import { area, formatBounds } from '../geometry/bounds';
import type { Selector } from './selector';

/** Enough of a tree to walk it. */
export type Nodes = Pick<UiTree, 'nodes'>;

export function isEditable(node: UiNode): boolean {
  return (
    /EditText|AutoComplete|TextField/.test(node.class) || node.password || node.extra.editable === 'true'
  );
}

/** Whether the node reacts to a tap itself. */
export function takesTaps(node: UiNode): boolean {
  return node.clickable || node.longClickable || node.checkable || isEditable(node);
}

export function isInteractive(node: UiNode): boolean {
  return takesTaps(node) || node.scrollable;
}

export const TOAST_CLASS = 'android.widget.Toast';

export const isToast = (node: UiNode): boolean => node.class === TOAST_CLASS;

export function isShown(node: UiNode): boolean {
  return (
    area(node.bounds) > 0 && node.extra.displayed !== 'false' && node.extra['visible-to-user'] !== 'false'
  );
}

export function isKind(node: UiNode, kind: NonNullable<Selector['kind']>): boolean {
  const toggle = node.checkable || /Switch|CheckBox|RadioButton|ToggleButton/.test(node.class);
  switch (kind) {
    case 'input':
      return isEditable(node);
    case 'toggle':
      return toggle;
    case 'button':
      return !toggle && !isEditable(node) && (node.clickable || node.class.endsWith('Button'));
    case 'image':
      return node.class.includes('Image');
    case 'text':
      return node.text !== '' && !takesTaps(node);
  }
}

/** Empty for a password, and for a field that may hold a secret. */
export function publicText({ password, secret, text }: UiNode): string {
  return password || secret ? '' : text;
}

/** What a person would call the node. Never the text of a password field. */
export function labelOf(node: UiNode): string {
  return publicText(node).trim() || node.desc.trim() || node.hint.trim();
}

/** Its text as a reply, a log or a model may have it. */
export function maskedText({ password, secret, text, hint }: UiNode): string {
  return (password || secret) && text && text !== hint ? secretMask : text;
}

/** Icon fonts put private-use characters where a label would be. */
export function isReadable(label: string): boolean {
  return /[^\s\p{Co}\p{Cf}\uFFFC\uFFFD]/u.test(label);
}

/** A longer text is content rather than a name. */
const LONGEST_NAME = 80;

/** Whether a selector may go by this label. */
export function isName(label: string): boolean {
  return isReadable(label) && label.length <= LONGEST_NAME;
}

/** False for a canvas, a game or a view that hides its content from accessibility. */
export function hasUsableLabels(tree: Nodes): boolean {
  // The status bar's clock and the keyboard's keys say nothing of the app under them.
  const app = tree.nodes
    .filter(
      ({ parent, window }) => parent === null && window?.kind !== 'keyboard' && window?.kind !== 'system-bar',
    )
    .flatMap((root) => tree.nodes.slice(root.index, subtreeEnd(tree, root)))
    .filter((node) => node.package !== 'com.android.systemui');
  return (app.length > 0 ? app : tree.nodes).some(
    (node) => isShown(node) && [node.text, node.desc, node.hint].some(isReadable),
  );
}

export function shortClass(node: UiNode): string {
  return node.class.slice(node.class.lastIndexOf('.') + 1) || 'Element';
}

/** The resource id without its package. */
export function shortId(node: UiNode): string {
  const at = node.id.indexOf(':id/');
  return at < 0 ? node.id : node.id.slice(at + 4);
}

/** Such as `Button "Sign in" #submit`. */
export function nameNode(node: UiNode, label = labelOf(node)): string {
  return [shortClass(node), label && JSON.stringify(shorten(label, 60)), node.id && `#${shortId(node)}`]
    .filter(Boolean)
    .join(' ');
}

/** Its name and its bounds. What a model may be told takes `nameNode`, or a `phrase`. */
export function describeNode(node: UiNode): string {
  return `${nameNode(node)} ${formatBounds(node.bounds)}`;
}

export function parentOf(tree: Nodes, node: UiNode): UiNode | null {
  return node.parent === null ? null : (tree.nodes[node.parent] ?? null);
}

/** The parent first. */
export function ancestorsOf(tree: Nodes, node: UiNode): UiNode[] {
  const ancestors: UiNode[] = [];
  for (let each = parentOf(tree, node); each; each = parentOf(tree, each)) ancestors.push(each);
  return ancestors;
}

/** Works a value out once for each tree, whose nodes never change. */
export function perTree<Value extends object>(compute: (tree: Nodes) => Value): (tree: Nodes) => Value {
  const known = new WeakMap<UiNode[], Value>();
  return (tree) => {
    const value = known.get(tree.nodes) ?? compute(tree);
    known.set(tree.nodes, value);
    return value;
  };
}

const answers = perTree(() => new Map<string, unknown>());

/** Answers a question about a tree once. The selectors of like rows ask the same ones over and over. */
export function remembered<Value>(tree: Nodes, question: unknown, answer: () => Value): Value {
  const [known, key] = [answers(tree), JSON.stringify(question)];
  if (!known.has(key)) known.set(key, answer());
  return known.get(key) as Value;
}

/** How many nodes have this text, description or id. */
export function countOf(tree: Nodes, field: 'text' | 'desc' | 'id', value: string): number {
  const counts = remembered(tree, ['counts', field], () => {
    const all = new Map<string, number>();
    for (const node of tree.nodes) all.set(node[field], (all.get(node[field]) ?? 0) + 1);
    return all;
  });
  return counts.get(value) ?? 0;
}

const subtreeEnds = perTree(({ nodes }) => {
  const ends = Int32Array.from(nodes, ({ index }) => index + 1);
  for (const { index, parent } of nodes.toReversed()) {
    if (parent !== null) ends[parent] = Math.max(ends[parent] ?? 0, ends[index] ?? 0);
  }
  return ends;
});

/** The index after the node's last descendant. */
export function subtreeEnd(tree: Nodes, node: UiNode): number {
  return subtreeEnds(tree)[node.index] ?? node.index + 1;
}

export function descendantsOf(tree: Nodes, node: UiNode): UiNode[] {
  return tree.nodes.slice(node.index + 1, subtreeEnd(tree, node));
}

/** The nodes that have one of these inside them. */
export function holdersOf(tree: Nodes, inner: UiNode[]): Set<UiNode> {
  const holders = new Set<UiNode>();
  for (const node of inner) {
    for (let each = parentOf(tree, node); each && !holders.has(each); each = parentOf(tree, each))
      holders.add(each);
  }
  return holders;
}

/** The nodes that lie inside one of these, in document order. */
export function insidesOf(tree: Nodes, outer: UiNode[]): Set<UiNode> {
  const insides = new Set<UiNode>();
  for (const node of [...new Set(outer)].sort((a, b) => a.index - b.index)) {
    if (!insides.has(node)) for (const each of descendantsOf(tree, node)) insides.add(each);
  }
  return insides;
}

export function isInside(tree: Nodes, node: UiNode, ancestor: UiNode): boolean {
  return node.index > ancestor.index && node.index < subtreeEnd(tree, ancestor);
}

/** The node that a tap on this one goes to: itself, or its nearest ancestor that takes taps. */
export function tapOwner(tree: Nodes, node: UiNode): UiNode | null {
  let each: UiNode | null = node;
  while (each && !takesTaps(each)) each = parentOf(tree, each);
  return each;
}

/** The node's own label, or else the first one inside it. */
export function captionOf(tree: Nodes, node: UiNode): string {
  const end = subtreeEnd(tree, node);
  for (let index = node.index; index < end; index++) {
    const each = tree.nodes[index];
    if (each && isReadable(labelOf(each))) return labelOf(each);
  }
  return '';
}

/** The innermost node with input focus. On a TV it is where the D-pad is. */
export function focusedNode(tree: Nodes): UiNode | null {
  return tree.nodes.findLast((node) => node.focused) ?? null;
}

export function focusedField(tree: Nodes | null | undefined): UiNode | null {
  return tree?.nodes.findLast((node) => node.focused && isEditable(node)) ?? null;
}

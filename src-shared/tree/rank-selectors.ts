import type { Screen } from './hit-test';
import { controlLabelledBy, NEIGHBOURS } from './labelled-control';
import { findNode, type MatchResult } from './match';
import type { ParsedTree, UiNode } from './model';
import {
  ancestorsOf,
  countOf,
  descendantsOf,
  isEditable,
  isInside,
  isName,
  isReadable,
  labelOf,
  parentOf,
  remembered,
  tapOwner,
  takesTaps,
  type Nodes,
} from './nodes';
import { sameBounds } from '../geometry/bounds';
import type { Selector } from './selector';
import { cssSelectors } from './web/selectors';
import { tagOf, tagsOf, xpathLiteral } from './xpath';

/** Selectors that could name the node, the one most likely to survive a new build first. */
export function candidateSelectors(tree: Nodes, node: UiNode): Selector[] {
  // A field's text is its value, which changes.
  const text = !isEditable(node) && isName(node.text) ? node.text : '';
  const desc = isName(node.desc) ? node.desc : '';
  const { id } = node;
  const selectors: Array<Selector | ''> = [
    id && { id },
    desc && { desc },
    text && { text },
    id && text && { id, text },
    id && desc && { id, desc },
    text && node.class && { text, class: node.class },
    desc && node.class && { desc, class: node.class },
  ];
  return selectors.filter((selector) => selector !== '');
}

/** A path from the nearest ancestor with an id of its own, or else from the root. */
export function pathTo(tree: Nodes, node: UiNode): string {
  let path = '';
  for (const each of [node, ...ancestorsOf(tree, node)]) {
    if (each.id && countOf(tree, 'id', each.id) === 1) {
      return `//${tagOf(each)}[@resource-id=${xpathLiteral(each.id)}]${path}`;
    }
    const like = remembered(tree, ['siblings', each.parent, tagOf(each)], () => {
      const [parent, tags] = [parentOf(tree, each), tagsOf(tree)];
      return (parent ? descendantsOf(tree, parent) : tree.nodes).filter(
        (other) => other.parent === each.parent && tags[other.index] === tags[each.index],
      );
    });
    path = `/${tagOf(each)}${like.length > 1 ? `[${like.indexOf(each) + 1}]` : ''}${path}`;
  }
  return `/hierarchy${path}`;
}

/**
 * The selectors that `findNode` resolves to this node, or to the label inside it, best first. Labels come before
 * ids, since people read flows; those that count matches or follow a path come last.
 */
export function uniqueSelectors(tree: ParsedTree, node: UiNode, screen: Screen | null = null): Selector[] {
  return [...resolving(tree, node, screen)];
}

/** Null when the node cannot be tapped, or the tree is not whole. */
export function bestSelector(tree: ParsedTree, node: UiNode, screen: Screen | null = null): Selector | null {
  for (const selector of resolving(tree, node, screen)) return selector;
  return null;
}

export function findAgain(tree: ParsedTree, selector: Selector, screen: Screen | null): MatchResult {
  return remembered(tree, [tree.status, selector, screen], () => findNode(tree, selector, screen));
}

function* resolving(tree: ParsedTree, node: UiNode, screen: Screen | null): Generator<Selector> {
  const isIt = (found: UiNode): boolean =>
    found.index === node.index ||
    (isInside(tree, found, node) && tapOwner(tree, found) === tapOwner(tree, node)) ||
    (isInside(tree, node, found) && sameBounds(found.bounds, node.bounds));
  const own = candidateSelectors(tree, node);
  const byLabel = own.filter((selector) => !selector.id && !selector.class);
  const selectors = isEditable(node)
    ? [...own, ...fieldLabels(tree, node)]
    : [...byLabel.toReversed(), ...innerLabels(tree, node), ...own.filter((each) => !byLabel.includes(each))];

  const counted: Selector[] = [];
  const byCss = (positional: boolean): Selector[] =>
    cssSelectors(tree, node).flatMap((each) => (each.positional === positional ? { css: each.code } : []));
  for (const selector of [...selectors, ...byCss(false)]) {
    const result = findAgain(tree, selector, screen);
    if (result.outcome === 'match' && isIt(result.node)) yield selector;
    if (result.outcome === 'refused' && result.code === 'ambiguous') {
      const nth = result.candidates.findIndex(isIt);
      if (nth >= 0) counted.push({ ...selector, nth });
    }
  }
  yield* counted.slice(0, 1);
  for (const byPath of [...byCss(true), { xpath: pathTo(tree, node) }]) {
    const result = findNode(tree, byPath, screen);
    if (result.outcome === 'match' && (byPath.xpath || isIt(result.node))) return yield byPath;
  }
}

function innerLabels(tree: Nodes, node: UiNode): Selector[] {
  if (!takesTaps(node)) return [];
  return descendantsOf(tree, node)
    .map(labelOf)
    .filter(isName)
    .slice(0, 2)
    .map((text) => ({ text }));
}

function fieldLabels(tree: Nodes, field: UiNode): Selector[] {
  const near = tree.nodes.slice(Math.max(0, field.index - NEIGHBOURS), field.index + NEIGHBOURS + 1);
  const label = [...ancestorsOf(tree, field).reverse(), ...near].find(
    (other) =>
      !isEditable(other) &&
      isReadable(labelOf(other)) &&
      controlLabelledBy(tree, other, 'input')?.index === field.index,
  );
  return [field.hint, label ? labelOf(label) : '']
    .filter(isReadable)
    .map((text) => ({ text, kind: 'input' }));
}

/** It counts matches or follows a path, so it breaks when the layout changes. */
export function isPositional({ nth, xpath, css }: Selector): boolean {
  return nth !== undefined || xpath !== undefined || / > |:n/.test(css?.replace(/".*"/, '') ?? '');
}

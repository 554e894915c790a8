import { TapscopeError } from '@shared/errors';
import { point, type Conversion, type DisplayGeometry, type Point } from '@shared/geometry/spaces';
import { traceInputPoint, traceNodePoint, traceUnitPoint } from '@shared/geometry/trace';
import type { Observation } from '@shared/observation';
import type { ResolvedTarget, Target } from '@shared/steps';
import { describeUnseen, nodesAt, tapReceiverAt } from '@shared/tree/hit-test';
import { findNode, matchError, reachTarget, tapWarnings } from '@shared/tree/match';
import type { UiNode, UiTree } from '@shared/tree/model';
import { normalizeLabel } from '@shared/tree/labels';
import { captionOf, isInside, labelOf, nameNode, shortId, tapOwner } from '@shared/tree/nodes';
import { cssSpaceOf } from '@shared/tree/web/pages';
import { isComplete } from '@main/device/screen-changes';
import { describeSelector } from '@shared/tree/selector';
import { phrase } from '@shared/wording';

export interface Aim {
  target: ResolvedTarget;
  /** Why a tap there may not do what is meant. */
  warnings: string[];
}

export function isPoint(target: Target): boolean {
  return target.point !== undefined || target.unit !== undefined;
}

/** Beside a place may stand only what can be held against it, so that no part of a target is ever left out. */
export function validateTarget({ node, point: pixels, unit, ...selector }: Target): void {
  const places = [node, pixels, unit].filter((place) => place !== undefined).length;
  const named = Object.entries(selector).flatMap(([field, value]) => (value === undefined ? [] : field));
  const allowed = node !== undefined ? ['text', 'id'] : pixels ? ['text'] : [];
  const extra = named.filter((field) => !allowed.includes(field));
  if (places === 0 ? named.some((field) => field !== 'nth') : places === 1 && extra.length === 0) return;
  const problem =
    places === 1
      ? `The target gives a place and also "${extra.join('", "')}", and one of them would be ignored.`
      : `The target ${places > 1 ? 'names more than one place' : 'is empty'}.`;
  throw new TapscopeError('usage', problem, {
    cure: 'Give one of: a text or id, a node, a point, or unit coordinates.',
  });
}

export function nodeUnder(tree: UiTree, input: Point<'input'>): UiNode | null {
  const receiver = tapReceiverAt(tree, input);
  const label = nodesAt(tree, input).find(
    (node) => labelOf(node) !== '' && (!receiver || node === receiver || isInside(tree, node, receiver)),
  );
  return label ?? receiver;
}

/** What the tree has against a point. A label that it has elsewhere refuses the point, unless a model only described it so. */
function disagreements(
  { text }: Target,
  resolved: ResolvedTarget,
  { tree, geometry }: Observation,
): string[] {
  if (!isComplete(tree)) return [];
  const { by, node, conversion } = resolved;

  const owner = tapReceiverAt(tree, conversion.input);
  const named = text === undefined ? null : findNode(tree, { text }, geometry);
  const isMeant = (other: UiNode): boolean =>
    other === node || (owner !== null && tapOwner(tree, other) === owner);
  const [elsewhere, ...more] = named?.outcome === 'match' ? [named.node] : (named?.candidates ?? []);
  if (elsewhere && ![elsewhere, ...more].some(isMeant)) {
    const facts = phrase`tree has ${node ?? 'nothing'} at ${conversion}, and ${elsewhere} elsewhere`;
    if (by === 'vision')
      return [`Vision and the tree disagree: the tree has ${nameNode(elsewhere)} elsewhere.`];
    throw new TapscopeError('ambiguous', phrase`The ${facts}, so nothing was sent.`, {
      cure: 'Give the label or the point alone.',
    });
  }
  if (by !== 'vision' && !elsewhere)
    return [`The tree has no ${JSON.stringify(text)}, so the point alone was used.`];
  if (!owner) return ['Vision and the tree disagree: the tree has nothing clickable at the point.'];
  return owner.enabled ? [] : [`${nameNode(owner)} is disabled.`];
}

export function aimAtPoint(
  target: Target,
  geometry: DisplayGeometry,
  seen: Observation | null,
  vision?: Conversion,
): Aim {
  const [x = NaN, y = NaN] = target.point ?? target.unit ?? [];
  const traced = target.point
    ? traceInputPoint(point('input', x, y), geometry)
    : traceUnitPoint(point('unit', x, y), geometry);
  // The trace must explain this very tap, so one that ends elsewhere is not used.
  const conversion =
    vision?.input.x === traced.input.x && vision.input.y === traced.input.y ? vision : traced;
  const resolved: ResolvedTarget = {
    by: vision ? 'vision' : 'point',
    conversion,
    observationId: seen?.id ?? null,
    node: seen?.tree ? nodeUnder(seen.tree, conversion.input) : null,
    match: null,
  };
  const judged = seen && (vision || target.text !== undefined);
  return { target: resolved, warnings: judged ? disagreements(target, resolved, seen) : [] };
}

export function aimAtNode(
  node: UiNode,
  tree: UiTree,
  seen: Observation,
  { match, where }: Pick<ResolvedTarget, 'match' | 'where'>,
): Aim {
  const way = reachTarget(tree, node, seen.geometry, { where });
  if (way.state === 'hidden') {
    throw new TapscopeError('off-screen', phrase`${node} ${describeUnseen(way)}.`, {
      cure: 'Scroll to it.',
    });
  }
  if (way.state === 'covered') {
    throw new TapscopeError('covered', phrase`${node} ${describeUnseen(way)}.`, {
      cure: 'Close what covers it, or scroll.',
    });
  }
  const conversion = traceNodePoint(
    node.bounds,
    way.point,
    seen.geometry,
    cssSpaceOf(tree, node),
    where?.at || where?.offset
      ? 'the point named within it'
      : way.moved
        ? 'its visible, free part'
        : undefined,
  );
  return {
    target: { by: 'tree', conversion, observationId: seen.id, node, match, ...(where && { where }) },
    warnings: tapWarnings(tree, node, way),
  };
}

/** A label beside a node's number may be cut short, as captions are. */
function isNamed(tree: UiTree, node: UiNode, { text = '', id }: Target): boolean {
  const start = normalizeLabel(text.replace(/…$/, ''));
  const labels = [captionOf(tree, node), node.text, node.desc, node.hint];
  const hasId = id === undefined || id === node.id || id === shortId(node);
  return hasId && labels.some((label) => normalizeLabel(label).startsWith(start));
}

export function aimByTree(target: Target, seen: Observation | null): Aim {
  const { node: number, point: _point, unit: _unit, ...selector } = target;
  if (!seen?.tree) throw new TapscopeError('tree-failed', 'There is no tree to find the target in.');
  const { tree, geometry } = seen;
  if (number === undefined) {
    const found = findNode(tree, selector, geometry);
    if (found.outcome !== 'match') throw matchError(found);
    const match = { score: found.score, reasons: found.reasons };
    return {
      ...aimAtNode(found.node, tree, seen, { match, where: selector.where }),
      warnings: found.warnings,
    };
  }
  const node = tree.nodes[number];
  if (node && isNamed(tree, node, selector)) return aimAtNode(node, tree, seen, { match: null });
  const problem = node
    ? phrase`Node ${String(number)} is ${node}, not ${describeSelector(selector)}.`
    : `There is no node ${number}: the tree has ${tree.nodes.length}.`;
  throw new TapscopeError('not-found', problem, { cure: tree.reason ?? 'Read the tree again.' });
}

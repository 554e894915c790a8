import { TapscopeError } from '@shared/errors';
import { sameSize } from '@shared/geometry/sizes';
import { point, type Conversion, type DisplayGeometry } from '@shared/geometry/spaces';
import { traceInputPoint, traceNodePoint, traceUnitPoint } from '@shared/geometry/trace';
import type { Observation } from '@shared/observation';
import type { ResolvedTarget, Target } from '@shared/steps';
import { nodesAt, reach, tapReceiverAt } from '@shared/tree/hit-test';
import { sameElement } from '@shared/tree/identity';
import { findNode, matchError, tapWarnings } from '@shared/tree/match';
import type { UiNode, UiTree } from '@shared/tree/model';
import { describeNode, isInside, labelOf, tapOwner } from '@shared/tree/nodes';
import { differsNear, isTelling } from './compare';

export interface Aim {
  target: ResolvedTarget;
  /** Why a tap there may not do what is meant. */
  warnings: string[];
}

export function isPoint(target: Target): boolean {
  return target.point !== undefined || target.unit !== undefined;
}

export function validateTarget({ node, point: pixels, unit, ...selector }: Target): void {
  const places = [node, pixels, unit].filter((place) => place !== undefined).length;
  const named = Object.entries(selector).some(([field, value]) => field !== 'nth' && value !== undefined);
  if (places === 1 || (places === 0 && named)) return;
  throw new TapscopeError(
    'usage',
    places > 1 ? 'The target names more than one place.' : 'The target is empty.',
    {
      cure: 'Give one of: a text or id, a node, a point, or unit coordinates.',
    },
  );
}

function nodeUnder(tree: UiTree, { input }: Conversion): UiNode | null {
  const receiver = tapReceiverAt(tree, input);
  const label = nodesAt(tree, input).find(
    (node) => labelOf(node) !== '' && (!receiver || node === receiver || isInside(tree, node, receiver)),
  );
  return label ?? receiver;
}

/** What the tree has against a point that a model chose. */
function disagreements(target: Target, resolved: ResolvedTarget, { tree, geometry }: Observation): string[] {
  if (!isTelling(tree)) return [];
  const { node, conversion } = resolved;
  const there = `${conversion.input.x},${conversion.input.y}`;
  const owner = tapReceiverAt(tree, conversion.input);
  const named = target.text === undefined ? null : findNode(tree, { text: target.text }, geometry);
  if (named?.outcome === 'match' && named.node !== node && !(owner && tapOwner(tree, named.node) === owner)) {
    const found = node ? describeNode(node) : 'nothing';
    return [
      `Vision and the tree disagree: the tree has ${found} at ${there}, and ${describeNode(named.node)} elsewhere.`,
    ];
  }
  if (!owner) return [`Vision and the tree disagree: the tree has nothing clickable at ${there}.`];
  return owner.enabled ? [] : [`${describeNode(owner)} is disabled.`];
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
    node: seen?.tree ? nodeUnder(seen.tree, conversion) : null,
    match: null,
  };
  const judged = seen && (vision || target.text !== undefined);
  return { target: resolved, warnings: judged ? disagreements(target, resolved, seen) : [] };
}

function aimAtNode(node: UiNode, tree: UiTree, seen: Observation, match: ResolvedTarget['match']): Aim {
  const way = reach(tree, node, seen.geometry);
  if (way.state === 'hidden') {
    throw new TapscopeError('off-screen', `${describeNode(node)} is not on the screen.`, {
      cure: 'Scroll to it.',
    });
  }
  if (way.state === 'covered') {
    const cover = way.by === 'keyboard' ? 'the keyboard' : describeNode(way.by);
    throw new TapscopeError('covered', `${describeNode(node)} is covered by ${cover}.`, {
      cure: 'Close what covers it, or scroll.',
    });
  }
  const conversion = traceNodePoint(
    node.bounds,
    way.point,
    seen.geometry,
    way.moved ? 'its visible, free part' : undefined,
  );
  return {
    target: { by: 'tree', conversion, observationId: seen.id, node, match },
    warnings: tapWarnings(tree, node, way),
  };
}

export function aimByTree(
  { node: number, point: _point, unit: _unit, ...selector }: Target,
  seen: Observation,
): Aim {
  const { tree, geometry } = seen;
  if (!tree) throw new TapscopeError('tree-failed', 'There is no tree to find the target in.');
  if (number !== undefined) {
    const node = tree.nodes[number];
    if (node) return aimAtNode(node, tree, seen, null);
    throw new TapscopeError('not-found', `There is no node ${number}: the tree has ${tree.nodes.length}.`, {
      cure: tree.reason ?? 'Read the tree again.',
    });
  }
  const found = findNode(tree, selector, geometry);
  if (found.outcome !== 'match') throw matchError(found);
  const match = { score: found.score, reasons: found.reasons };
  return { ...aimAtNode(found.node, tree, seen, match), warnings: found.warnings };
}

function changed(what: string): TapscopeError {
  return new TapscopeError('target-changed', `${what}, so nothing was sent.`, {
    cure: 'Look at the screen again.',
  });
}

export function requireSameGeometry(before: DisplayGeometry, now: DisplayGeometry): void {
  if (before.epoch !== now.epoch || !sameSize(before.input, now.input)) {
    throw changed('The screen turned or changed size after the step was planned');
  }
}

/**
 * The same element on the screen as it is now. One found in the tree is followed to where it moved; a point
 * must still lie on what it lay on. `byPicture` also compares pixels where the tree shows nothing.
 */
export async function confirmTarget(
  target: ResolvedTarget,
  before: Observation,
  now: Observation,
  byPicture: boolean,
): Promise<ResolvedTarget> {
  const { node, conversion } = target;
  const told = node && before.tree && now.tree && now.tree.status !== 'failed';
  const same = told && before.tree && now.tree ? sameElement(before.tree, node, now.tree) : null;
  if (target.by === 'tree' && node) {
    if (!told) throw changed(`The tree could not be read again to confirm ${describeNode(node)}`);
    if (!same || !now.tree) throw changed(`${describeNode(node)} is no longer on the screen`);
    return aimAtNode(same, now.tree, now, target.match).target;
  }
  requireSameGeometry(before.geometry, now.geometry);
  const there = `${conversion.input.x},${conversion.input.y}`;
  const under = now.tree && nodeUnder(now.tree, conversion);
  const comparable =
    before.tree && before.tree.status !== 'failed' && now.tree && now.tree.status !== 'failed';
  if (comparable && under !== same) {
    throw changed(
      `${under ? describeNode(under) : 'Nothing'} is now at ${there} in place of ${node ? describeNode(node) : 'what was there'}`,
    );
  }
  if (comparable && node && !same) throw changed(`${describeNode(node)} is no longer at ${there}`);
  if (byPicture && !(same && labelOf(same)) && (await differsNear(conversion.input, before, now))) {
    throw changed(`The picture around ${there} has changed`);
  }
  return target;
}

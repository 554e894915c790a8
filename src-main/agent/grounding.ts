/** From what a model or a flow says of an element to a target: the tree first, then one look at the picture. */
import type { Policy } from '@shared/commands/agent';
import { TapscopeError } from '@shared/errors';
import { contains } from '@shared/geometry/bounds';
import type { Conversion } from '@shared/geometry/spaces';
import { traceNodePoint } from '@shared/geometry/trace';
import type { Observation } from '@shared/observation';
import type { Target } from '@shared/steps';
import { shorten } from '@shared/text';
import { sayExactly, type Phrase } from '@shared/phrase';
import { reach, tapReceiverAt } from '@shared/tree/hit-test';
import { fitLabel, normalizeLabel } from '@shared/tree/labels';
import { findNode, matchError, type Match } from '@shared/tree/match';
import type { UiNode } from '@shared/tree/model';
import { captionOf, isEditable, shortId, tapOwner } from '@shared/tree/nodes';
import { describeSelector, type Selector } from '@shared/tree/selector';
import { cssSpaceOf } from '@shared/tree/web/pages';
import { phrase } from '@shared/wording';
import { locateByVision, type LocatorNeeds } from './locator';
import { blankReasons, treeProblem } from './screen-text';

/** Any of three ways to name an element. */
export interface ElementHint {
  node?: UiNode;
  selector?: Selector;
  /** Where the planner itself saw it. */
  seenAt?: Conversion;
}

export interface Grounded {
  by: 'tree' | 'vision';
  target: Target;
  conversion: Conversion;
  node: UiNode | null;
  /** Why the tree could not give it. */
  miss: string | null;
  warnings: string[];
  callIds: string[];
}

export interface GroundingNeeds {
  policy: Policy;
  deep: boolean;
  /** Null when no model is set up. */
  locator: LocatorNeeds | null;
  onMiss(reason: string): void;
}

/** The tree has the element, and vision would only tap what covers it or guess among equals. */
const noCaseForVision = new Set(['ambiguous', 'covered', 'off-screen']);

function byTree(
  node: UiNode,
  target: Target,
  { tree, geometry }: Observation,
  warnings: string[] = [],
): Grounded {
  const way = tree && reach(tree, node, geometry);
  if (way?.state !== 'free') {
    const cover = way?.state === 'covered' && (way.by === 'keyboard' ? 'covered by the keyboard' : 'covered');
    const why = cover || 'not on the screen';
    throw new TapscopeError('covered', phrase`${node} is ${why}.`, {
      cure: 'Close what covers it, or scroll.',
    });
  }
  const conversion = traceNodePoint(node.bounds, way.point, geometry, tree && cssSpaceOf(tree, node));
  return { by: 'tree', target, conversion, node, miss: null, warnings, callIds: [] };
}

/** The name beside the number is for the step's caption. */
function numbered(node: UiNode, { tree }: Observation): Target {
  const label = isEditable(node)
    ? node.desc || node.hint
    : node.scrollable || !tree
      ? ''
      : captionOf(tree, node);
  return { node: node.index, ...(label ? { text: shorten(label, 80) } : node.id && { id: shortId(node) }) };
}

/** The tree's answer, or why it has none. */
function askTree(
  selector: Selector,
  seenAt: Conversion | undefined,
  observation: Observation,
): Grounded | string | Phrase {
  const { tree, geometry } = observation;
  if (!tree) return 'The tree was not read.';
  const found = findNode(tree, selector, geometry);
  const pointedAt = (node: UiNode): boolean =>
    !!seenAt && contains((tapOwner(tree, node) ?? node).bounds, seenAt.input);
  if (found.outcome !== 'match') {
    const meant = found.code === 'ambiguous' ? found.candidates.find(pointedAt) : undefined;
    if (meant) return byTree(meant, numbered(meant, observation), observation);
    if (noCaseForVision.has(found.code)) throw matchError(found);
    return found.parts ?? found.message;
  }
  if (!seenAt || pointedAt(found.node)) return byTree(found.node, selector, observation, found.warnings);
  if (!isExact(found, selector))
    return `${describeSelector(selector)} is only a part of another element's label.`;
  throw disagreement(found.node, seenAt);
}

/** Either could be right: a list row and a map pin may both say "16". */
function disagreement(node: UiNode, { stages: [answer] }: Conversion): TapscopeError {
  const message = phrase`The model aimed at ${answer?.value.join() ?? ''} of its picture, but the tree has ${node} elsewhere.`;
  return new TapscopeError('ambiguous', message, {
    cure: `For that element, give {"node": ${node.index}} alone. For what the picture shows at your point, give the point with a text that describes it and is no element's label.`,
  });
}

export function isExact({ node }: Match, { text }: Selector): boolean {
  // A field that is found by the label beside it has no fit of its own.
  return text === undefined || (fitLabel(node, normalizeLabel(text))?.exact ?? true);
}

/** Bare coordinates are a miss only where the tree names nothing. */
function missAt(seenAt: Conversion, { tree }: Observation): string | Phrase | null {
  const problem = treeProblem(tree);
  if (problem || !tree) return problem;
  const receiver = tapReceiverAt(tree, seenAt.input);
  return receiver && (captionOf(tree, receiver) || isEditable(receiver))
    ? null
    : phrase`The tree names nothing at ${seenAt}.`;
}

/** The cause and the cure, when the picture has not given the element either. */
function whyUnseen(selector: Selector, { picture }: Observation, needs: GroundingNeeds): [string, string] {
  if (needs.policy === 'tree-only')
    return ['The policy allows no vision.', 'Scroll to it, or use another label.'];
  if (!needs.locator)
    return ['No model is set up to look for it.', 'Use its exact label, or set up a model in Settings.'];
  if (picture?.blank)
    return [`The picture is blank: ${blankReasons[picture.blank.cause]}.`, 'Use a label that the tree has.'];
  const cure = 'Scroll to it, or describe it another way.';
  return [`The model does not see ${describeSelector(selector)} in the picture.`, cure];
}

/** Throws `not-found`, `ambiguous`, `covered` or `off-screen` when there is nothing to aim at. */
export async function ground(
  { node, selector, seenAt }: ElementHint,
  observation: Observation,
  needs: GroundingNeeds,
): Promise<Grounded> {
  const { policy, locator, deep } = needs;
  const { tree } = observation;
  if (node && seenAt && tree && !contains((tapOwner(tree, node) ?? node).bounds, seenAt.input))
    throw disagreement(node, seenAt);
  if (node) return byTree(node, numbered(node, observation), observation);

  const found =
    policy !== 'vision-only' &&
    (selector ? askTree(selector, seenAt, observation) : seenAt && missAt(seenAt, observation));
  if (found && typeof found !== 'string' && 'by' in found) return found;
  const miss = found ? sayExactly([found].flat()) : null;
  if (miss) needs.onMiss(miss);
  const description = selector?.text ?? selector?.desc ?? selector?.id;
  const maySee = policy !== 'tree-only';
  const { conversion, callIds } =
    maySee && locator && description && (deep || !seenAt)
      ? await locateByVision(locator, description, observation, { deep, seenAt })
      : { conversion: maySee && seenAt, callIds: [] };
  if (!conversion) {
    const [why, cure] = whyUnseen(selector ?? {}, observation, needs);
    throw new TapscopeError('not-found', found ? phrase`${found} ${why}` : why, { cure });
  }
  const { x, y } = conversion.input;
  const target: Target = { ...(selector?.text && { text: selector.text }), point: [x, y] };
  const under = tree && tapReceiverAt(tree, conversion.input);
  return { by: 'vision', target, conversion, node: under, miss, warnings: [], callIds };
}

/** Holds what a model proposes against the action space and the screen, before anything is done about it. */
import { z } from 'zod';
import type { Policy } from '@shared/commands/agent';
import type { CommandSpec } from '@shared/commands/spec';
import type { Conversion } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { checkSchema } from '@shared/steps';
import { findNode } from '@shared/tree/match';
import type { UiNode } from '@shared/tree/model';
import { isEditable, labelOf, tapOwner } from '@shared/tree/nodes';
import { bestSelector } from '@shared/tree/rank-selectors';
import { selectorSchema, type Selector } from '@shared/tree/selector';
import type { ElementHint } from '../grounding';
import { isFields } from '../replies/json';
import { malformed, type Proposal } from '../replies/proposal';
import { rowOf } from '../screen-text';
import { checkShape, finishSignature, signatureOf, targetKeysOf } from './signatures';
import { coordinateKeys, respellAction, respellArgs, respellCheck, respellKeys } from './spellings';
import { topics } from './topics';

type Fields = Record<string, unknown>;

export const finishSchema = z.strictObject({
  success: z.boolean(),
  message: z.coerce.string().default(''),
  check: checkSchema.optional(),
});

export const moreSchema = z.strictObject({ topic: z.enum(topics.map(({ name }) => name)) });

export interface Intent extends Proposal {
  /** By the name of the argument that each stands for. */
  hints: Array<[key: string, hint: ElementHint]>;
  rest: Intent[];
}

export interface IntentFacts extends Pick<Observation, 'tree' | 'geometry'> {
  actions: CommandSpec[];
  policy: Policy;
  /** Null when the model was not asked for coordinates. */
  convert: ((answer: unknown) => Conversion) | null;
}

const hintSchema = selectorSchema.omit({ xpath: true, css: true });
const selectorKeys = Object.keys(hintSchema.shape);

function conform<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  what: string,
  shape: string,
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const problems = issues
    .slice(0, 4)
    .map(({ path, message }) => [z.core.toDotPath(path), message].filter(Boolean).join(': '));
  const inCheck = issues.some(({ path: [key] }) => key === 'check' || key === 'state' || key === 'element');
  throw malformed(
    `Wrong ${what}. ${problems.join('; ')}. Use ${shape}.${inCheck ? ` CHECK is ${checkShape}.` : ''}`,
  );
}

function readTargetFields(given: unknown): Fields {
  if (typeof given === 'number') return { node: given };
  if (typeof given === 'string') return /^\[\d+\]$/.test(given) ? { node: given } : { text: given };
  if (!isFields(given)) return { point: given };
  const { x, y, ...fields } = respellKeys(given, ['node', ...selectorKeys, ...coordinateKeys]);
  return (x ?? y) === undefined ? fields : { point: { x, y }, ...fields };
}

function readNode(number: unknown, { tree, policy }: IntentFacts): UiNode {
  const [, digits] = /^\[?(\d+)\]?$/.exec(JSON.stringify(number).replaceAll('"', '')) ?? [];
  const node = digits === undefined || policy === 'vision-only' ? undefined : tree?.nodes[Number(digits)];
  if (!node) throw malformed(`There is no element ${JSON.stringify(number)} in the list.`);
  return node;
}

function readHint(given: unknown, spec: CommandSpec, facts: IntentFacts): ElementHint {
  const { policy, convert } = facts;
  const { node, ...fields } = readTargetFields(given);
  const named = Object.entries(fields).filter(
    ([key, value]) => !coordinateKeys.includes(key) && value !== '',
  );
  const way = policy === 'vision-only' ? '"text"' : '"node" or "text"';
  const shape = `the keys ${way}${convert ? ', and the coordinates that you were asked for' : ''}`;
  const selector = conform(hintSchema, Object.fromEntries(named), 'target', shape);
  const answer = coordinateKeys.map((key) => fields[key]).find((value) => value !== undefined);
  const hint: ElementHint = {};
  if (node !== undefined) hint.node = readNode(node, facts);
  if (selector.text ?? selector.desc ?? selector.id)
    hint.selector = spec.traits?.types ? { kind: 'input', ...selector } : selector;
  if (answer !== undefined && convert) hint.seenAt = convert(answer);
  if (hint.node ?? hint.selector ?? hint.seenAt) return hint;
  throw malformed(
    `${answer === undefined ? 'The target is empty' : 'Coordinates cannot be used here'}. Name it by ${way}.`,
  );
}

/** A check is made on a later screen, where the number means nothing, so its element is named by a selector. */
function selectorOf(node: UiNode, isToggle: boolean, { tree, geometry }: IntentFacts): Selector {
  const text = tree && (isEditable(node) ? node.desc || node.hint : labelOf(node) || rowOf(tree, node));
  const found = tree && text && findNode(tree, { text, ...(isToggle && { kind: 'toggle' }) }, geometry);
  if (tree && text && found && found.outcome === 'match' && !isEditable(node)) {
    if (found.node === node || (isToggle && tapOwner(tree, found.node) === tapOwner(tree, node)))
      return { text };
  }
  const selector = tree && bestSelector(tree, node, geometry);
  if (selector) return selector;
  throw malformed(
    `Element ${node.index} cannot be found again by a check. Use textPresent, or another element.`,
  );
}

function readCheck(check: unknown, facts: IntentFacts): unknown {
  if (!isFields(check)) return check;
  if (check.element === undefined) {
    if (check.state === undefined) return check;
    throw malformed(`A "state" needs the "element" that it is about. CHECK is ${checkShape}.`);
  }
  const { node, ...selector } = readTargetFields(check.element);
  const isToggle = isFields(check.state) && 'checked' in check.state;
  return {
    ...check,
    element: node === undefined ? selector : selectorOf(readNode(node, facts), isToggle, facts),
  };
}

function readAction(proposal: Proposal, facts: IntentFacts): Intent {
  const names = ['finish', ...facts.actions.map(({ name }) => name), 'more'];
  const [action, given] = respellAction(proposal.action, proposal.args, names);
  const intent = { ...proposal, action, hints: [], rest: [] };
  if (action === 'more')
    return { ...intent, args: conform(moreSchema, given, 'args for more', 'more {topic: string}') };
  if (action === 'finish') {
    const args = respellKeys(given, Object.keys(finishSchema.shape));
    if (args.check !== undefined) args.check = readCheck(respellCheck(args.check), facts);
    return { ...intent, args: conform(finishSchema, args, 'args for finish', finishSignature) };
  }
  const spec = facts.actions.find(({ name }) => name === action);
  if (!spec)
    throw malformed(
      `There is no action ${JSON.stringify(action.slice(0, 60))}. Use one of: ${names.join(', ')}.`,
    );

  const targetKeys = targetKeysOf(spec);
  let args = respellArgs(given, spec, targetKeys);
  if (spec.traits?.checks) args = readCheck(args, facts) as Fields;
  else if (spec.traits?.step && args.check !== undefined) args.check = readCheck(args.check, facts);
  const aimed = targetKeys.filter((key) => args[key] !== undefined);
  const placeholders = Object.fromEntries(aimed.map((key) => [key, { node: 0 }]));
  conform(spec.args, { ...args, ...placeholders }, `args for ${action}`, signatureOf(spec));
  return { ...intent, args, hints: aimed.map((key) => [key, readHint(args[key], spec, facts)]) };
}

/** Throws `malformed` for whatever the model could put right. Of several actions, all are read before any is done. */
export function readIntent(proposal: Proposal, facts: IntentFacts): Intent {
  const rest = (proposal.rest ?? []).map((each) => readAction(each, facts));
  const first = readAction(proposal, facts);
  if ([first, ...rest].slice(0, -1).some(({ action }) => action === 'finish'))
    throw malformed('No action can follow finish.');
  return { ...first, rest };
}

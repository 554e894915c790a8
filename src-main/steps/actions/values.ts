/** Reading, computing and comparing values. */
import type { z } from 'zod';
import type * as verbs from '@shared/commands/flow-verbs';
import type { CommandSpec } from '@shared/commands/spec';
import { TapscopeError } from '@shared/errors';
import type { Observation } from '@shared/observation';
import type { CheckResult, FlowSetting, StepResult } from '@shared/steps';
import { findNode, matchError, type MatchResult } from '@shared/tree/match';
import type { UiNode } from '@shared/tree/model';
import { captionOf } from '@shared/tree/nodes';
import { wholePattern } from '@shared/tree/patterns';
import type { Selector } from '@shared/tree/selector';
import { phrase } from '@shared/wording';
import type { CommandContext } from '../caller';
import { allHold, checkError } from '../checks';
import type { ActionOf } from '../perform';
import { statusOf, type Step } from '../step';
import { StepLog } from '../step-log';

export type Expectation = z.output<typeof verbs.expect.args>;

export function flowOf({ options, spec }: Step): FlowSetting {
  if (options.flow) return options.flow;
  throw new TapscopeError('usage', `${spec.name} runs only in a flow.`);
}

/** An element to look at may lie under another, as one to touch may not. */
function seenNode(found: MatchResult): UiNode | undefined {
  return found.outcome === 'match' ? found.node : found.code === 'covered' ? found.candidates[0] : undefined;
}

export async function awaitElement(step: Step, selector: Selector): Promise<UiNode> {
  const find = ({ tree, geometry }: Observation): MatchResult =>
    findNode(tree ?? { status: 'failed', reason: null, nodes: [] }, selector, geometry);
  const options = step.lookOptions({ tree: true, timeoutMs: step.options.findTimeoutMs ?? 0 });
  step.before = await step.phone.screen.waitFor((now) => seenNode(find(now)) !== undefined, options);
  const found = find(step.before);
  const node = seenNode(found);
  if (node) return node;
  throw matchError(found as Exclude<MatchResult, { outcome: 'match' }>);
}

export function compareValue({
  value,
  equals,
  notEquals,
  contains,
  matches,
  truthy,
}: Expectation): CheckResult[] {
  const isFalse =
    /^(|undefined|null)$/.test(value.trim()) || value.toLowerCase() === 'false' || Number(value) === 0;
  const tests: Array<false | [string, boolean]> = [
    equals !== undefined && [`is ${JSON.stringify(equals)}`, value === equals],
    notEquals !== undefined && [`is not ${JSON.stringify(notEquals)}`, value !== notEquals],
    contains !== undefined && [`contains ${JSON.stringify(contains)}`, value.includes(contains)],
    matches !== undefined && [`matches /${matches}/`, wholePattern(matches)(value)],
    truthy === true && ['counts as true', !isFalse],
  ];
  return tests
    .filter((test) => test !== false)
    .map(([what, passed]) => ({
      description: `the value ${what}`,
      passed,
      detail: `It is ${JSON.stringify(value)}.`,
      found: [value],
    }));
}

export const read: ActionOf<typeof verbs.read> = {
  perform: async ({ element }, step) => {
    const node = await awaitElement(step, element);
    if (node.password)
      throw new TapscopeError('check-unknown', phrase`${node} is a password, and cannot be read.`);
    if (node.secret) step.context.events.secret(node.text);
    const inside = step.before?.tree && !element.where?.maestro ? captionOf(step.before.tree, node) : '';
    step.value = node.text || (element.where?.maestro && node.hint) || node.desc || (node.hint ? '' : inside);
  },
};

/** Logs a step that only computes, and so costs no look at the screen. */
export function computed(
  { name, description }: CommandSpec,
  { events, actor, step = {} }: CommandContext,
  { checks = [], value }: Partial<StepResult>,
): StepResult {
  const { caption = description, optional } = step;
  const error = checkError(checks, true);
  const log = new StepLog(events, { actor, action: name, args: null, caption, optional });
  return log.end({ status: statusOf(error), sent: false, verified: allHold(checks), checks, error, value });
}

import type { z } from 'zod';
import type { CommandSpec } from '@shared/commands/spec';
import { toErrorInfo } from '@shared/errors';
import type { Check, StepResult, Target } from '@shared/steps';
import { captionOf } from '@shared/wording';
import { approve } from './approve';
import type { CommandContext } from './caller';
import { checkOf, watchToasts } from './checks';
import { confirm } from './confirm';
import type { Engine } from './engine';
import { rejectCheckBehindLock, throwIfLocked } from './locked';
import { isFoundInOldTree, resolveTargets, targetsOf } from './resolve';
import { Step } from './step';
import { Variables } from './variables';

/** What is particular to one action. What it throws after `validate` becomes the error of the step's result. */
export interface Action<Args, Prepared = void> {
  /** Throws for a wrong call, which is not a step. */
  validate?(args: Args): void;

  /** What the log says, for as long as the real arguments may hold a password. */
  masked?(args: Args, context: CommandContext): { args: unknown; caption: string };
  /** Reads whatever else must be known before approval, such as which field has the focus. It sends nothing. */
  prepare?(args: Args, step: Step): Promise<Prepared>;
  /** Reaches the phone through `step.send`. */
  perform(args: Args, step: Step, prepared?: Prepared): Promise<void>;
}

export type ActionOf<Spec extends CommandSpec, Prepared = void> = Action<
  z.output<Spec extends { flow: { args: infer Wider } } ? Wider : Spec['args']>,
  Prepared
>;

/** Resolves, approves and confirms. A target that was found on a screen that has gone is sought once more. */
async function aim(
  step: Step,
  targets: Target[],
  prepare: () => unknown,
  isFirst: boolean,
): Promise<unknown> {
  await resolveTargets(step, targets).catch(async (miss: unknown) => {
    await throwIfLocked(step);
    throw miss;
  });
  // The first field has decided whether a text is logged.
  const mayLookAgain = isFirst && !step.traits.types && isFoundInOldTree(step, targets);
  const prepared = await prepare();
  if (step.needsPictureBefore) await step.lookBefore({ tree: false });
  await step.illustrateBefore(true);

  const { since } = step;
  const approval = await approve(step);
  // What an operator has seen, or held up, is not swapped for something else.
  const isBound = approval.hazard !== null || step.since !== since;
  try {
    await confirm(step, approval).finally(() => step.engine.control.operator.hide(step.log.id));
    return prepared;
  } catch (error) {
    if (!mayLookAgain || isBound || toErrorInfo(error).code !== 'target-changed') throw error;
  }
  step.before = await step.look({ fresh: true });
  return aim(step, targets, prepare, false);
}

function discountReadBacks({ checks, context, after, warnings }: Step): void {
  for (const check of checks.filter((each) => context.typed?.isReadBack(each, after?.tree, context.actor))) {
    check.own = true;
    warnings.push(
      `That ${check.description} proves nothing, since only the field that it was typed into has it.`,
    );
  }
}

/** One step, from its target to its result. Throws only for a wrong call, and when the device is absent or in use. */
export async function performStep<Args>(
  engine: Engine,
  caller: CommandContext,
  spec: CommandSpec,
  written: Args,
  action: Action<Args, unknown>,
): Promise<StepResult> {
  const [context, args] = Variables.forStep(engine.vault, caller, spec, written);
  const targets = targetsOf(spec, args);
  const check = checkOf(spec, args);
  action.validate?.(args);
  const shown = action.masked?.(args, context);

  const step = new Step(engine, context, await context.phone(), spec, args, captionOf(spec, args));
  if (shown) Object.assign(step.log.start, shown);
  else step.log.begin();
  const stops = [step.phone.trees.expect(args), step.phone.trees.onToast((text) => step.toasts.push(text))];
  try {
    // A run that was held up starts from the screen as the person left it.
    await step.hold();
    if (check.screenChanged !== undefined) await step.lookBefore({ tree: 'optional', picture: true });
    const prepared = await aim(step, targets, () => action.prepare?.(args, step), true);
    const toasts = watchToasts(step.phone.screen, check);
    stops.push(toasts.stop);
    if (step.traits.types) context.typed?.add((args as { text: string }).text);
    await action.perform(args, step, prepared);

    if (step.policy.paced) await step.settle();
    await step.verify(check, toasts);
    await rejectCheckBehindLock(step, step.traits.checks ? (args as Check) : check);
    discountReadBacks(step);
    return await step.end();
  } catch (error) {
    return await step.end(error);
  } finally {
    for (const stop of stops) stop();
  }
}

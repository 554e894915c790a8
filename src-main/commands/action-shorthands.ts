import type { z } from 'zod';
import * as specs from '@shared/commands/action-shorthands';
import { doubleTap, longPress, tap } from '@shared/commands/actions';
import type { CommandSpec } from '@shared/commands/spec';
import { TapscopeError } from '@shared/errors';
import type { StepResult, Target } from '@shared/steps';
import { implement, type Command, type CommandContext } from './command';

function targetOf({ x, y, ...target }: Omit<specs.PressArgs, 'check'>): Target {
  const named = Object.values(target).some((value) => value !== undefined);
  if (x !== undefined && y !== undefined) return { ...target, point: [x, y] };
  if (x === undefined && y === undefined && named) return target;
  throw new TapscopeError('usage', 'Say where to touch.', {
    cure: 'Give X and Y in input pixels, or --text LABEL.',
  });
}

async function press(
  action: CommandSpec<z.ZodObject, StepResult>,
  { check, ms, ...place }: specs.PressArgs & { ms?: number },
  context: CommandContext,
): Promise<specs.PressResult> {
  const result = await context.call(action, { target: targetOf(place), check, ...(ms && { ms }) });
  const [target] = result.targets;
  const at = target?.conversion.input;
  return { point: at ? [at.x, at.y] : null, by: target?.by ?? null, ...result };
}

export const shorthandCommands: Command[] = [
  implement(specs.tapShorthand, (args, context) => press(tap, args, context)),
  implement(specs.doubleTapShorthand, (args, context) => press(doubleTap, args, context)),
  implement(specs.longPressShorthand, (args, context) => press(longPress, args, context)),
];

/** The command line's forms of the commonest actions, with the target as plain flags. */
import { z } from 'zod';
import { checkSchema, targetSchema, type ResolvedTarget, type StepResult } from '../steps';
import { doubleTap, longPress, tap } from './actions';
import { defineCommand, type CommandSpec, type Strict } from './spec';

const check = checkSchema.optional().describe('What must hold afterwards, as JSON');

const pressArgs = {
  x: z.number().optional().describe('Input pixels from the left'),
  y: z.number().optional().describe('Input pixels from the top'),
  ...targetSchema.omit({ point: true }).shape,
  check,
};

export type PressArgs = z.infer<Strict<typeof pressArgs>>;

/** `point` and `by` repeat those of the step's target; they are null when none was found. */
export type PressResult = StepResult & { point: [number, number] | null; by: ResolvedTarget['by'] | null };

function definePress<Shape extends z.ZodRawShape>(
  { name, description, cli }: CommandSpec,
  args: Shape,
): CommandSpec<Strict<Shape>, PressResult> {
  const presentation = { ...cli, name, positionals: ['x', 'y'] };
  return defineCommand<PressResult>()(`cli.${name}`, { description, args, risk: 'input', cli: presentation });
}

export const tapShorthand = definePress(tap, pressArgs);
export const doubleTapShorthand = definePress(doubleTap, pressArgs);
export const longPressShorthand = definePress(longPress, { ...pressArgs, ms: longPress.args.shape.ms });

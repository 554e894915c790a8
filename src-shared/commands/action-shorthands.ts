/** The command line's forms of the commonest actions, with the target as plain flags. */
import { z } from 'zod';
import { checkSchema, describeStep, targetSchema, type ResolvedTarget, type StepResult } from '../steps';
import { doubleTap, longPress, tap } from './actions';
import { defineCommand, type CommandSpec } from './spec';

const check = checkSchema.optional().describe('What must hold afterwards, as JSON');
const printed = { text: describeStep, failed: ({ status }: StepResult): boolean => status !== 'done' };

const pressArgs = z.strictObject({
  x: z.number().optional().describe('Input pixels from the left'),
  y: z.number().optional().describe('Input pixels from the top'),
  ...targetSchema.omit({ point: true }).shape,
  check,
});

export type PressArgs = z.infer<typeof pressArgs>;

/** `point` and `by` repeat those of the step's target; they are null when none was found. */
export type PressResult = StepResult & { point: [number, number] | null; by: ResolvedTarget['by'] | null };

function definePress<Args extends z.ZodObject>(
  { name, description }: CommandSpec,
  args: Args,
): CommandSpec<Args, PressResult> {
  return defineCommand<PressResult>()({
    name: `cli.${name}`,
    description,
    args,
    risk: 'input',
    offeredTo: ['cli'],
    cli: { name, positionals: ['x', 'y'], ...printed },
  });
}

export const tapShorthand = definePress(tap, pressArgs);
export const doubleTapShorthand = definePress(doubleTap, pressArgs);
export const longPressShorthand = definePress(longPress, pressArgs.extend({ ms: longPress.args.shape.ms }));

import { z } from 'zod';
import { actionSpecs, targetKeys } from '@shared/commands/actions';
import { agentSpecs } from '@shared/commands/agent';
import { isOffered, type CommandSpec, type Traits } from '@shared/commands/spec';
import { targetSchema } from '@shared/steps';

export interface Verb {
  spec: CommandSpec;
  /** Its arguments as a flow writes them. */
  args: z.ZodObject;
  /** The argument that the verb's own value gives. */
  main: string | undefined;
}

export type Vocabulary = Map<string, Verb>;

const share = z.number().min(0).max(1);

/** A node's number means nothing in another run. */
export const flowTargetSchema = targetSchema.omit({ node: true }).extend({
  unit: z.tuple([share, share]).optional(),
  describe: z.string().min(1).optional(),
  deep: z.boolean().optional(),
  exact: z.boolean().optional(),
  context: z.string().optional(),
});

/** The action that a log or a gesture names. */
export function builtIn(action: string): CommandSpec | undefined {
  return [...actionSpecs, ...agentSpecs].find(({ name }) => name === action);
}

export const traitsOf = ({ action }: { action: string }): Traits => builtIn(action)?.traits ?? {};

export function mainArgument({ args, cli }: CommandSpec): string | undefined {
  const required = Object.keys(args.shape).find((key) => !z.safeParse(args.shape[key], undefined).success);
  return cli?.positionals?.[0] ?? required;
}

// A declaration never changes, and every reading and run asks for them all.
const verbs = new WeakMap<CommandSpec, Verb>();

function verbOf(spec: CommandSpec): Verb {
  const shape: Record<string, z.ZodType> = { ...(spec.flow?.args ?? spec.args).shape };
  // A user's own action may mean something else by these names.
  for (const key of spec.traits?.step ? targetKeys : []) {
    if (shape[key])
      shape[key] = shape[key] instanceof z.ZodOptional ? flowTargetSchema.optional() : flowTargetSchema;
  }
  const verb = { spec, args: z.strictObject(shape), main: mainArgument(spec) };
  verbs.set(spec, verb);
  return verb;
}

/** What a flow can say. A user's action does not take the word of a built-in one. */
export function vocabularyOf(specs: CommandSpec[]): Vocabulary {
  const vocabulary: Vocabulary = new Map();
  for (const spec of specs.filter((each) => isOffered(each, 'flow'))) {
    const word = spec.flow?.verb ?? spec.name;
    if (!vocabulary.has(word)) vocabulary.set(word, verbs.get(spec) ?? verbOf(spec));
  }
  return vocabulary;
}

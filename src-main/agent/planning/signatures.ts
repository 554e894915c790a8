/** Actions and their arguments as a model is told them, in the prompt and in a repair alike. */
import { z } from 'zod';
import { targetKeys } from '@shared/commands/actions';
import type { CommandSpec } from '@shared/commands/spec';

type JsonSchema = z.core.JSONSchema.JSONSchema;

export const checkShape =
  '{textPresent?, textAbsent?, package?, element?: {"text": "label"} or {"node": N}, state?: {checked?, enabled?, selected?, focused?, absent?: boolean, text?}}';

export const finishSignature = 'finish {success: boolean, message: string, check?: CHECK}';

/** Those of built-in steps that are told elsewhere, or whose names do not explain them. */
const stepArguments = {
  ...{ check: null, element: 'as in CHECK', state: 'as in CHECK' },
  ...{ secret: 'boolean (hide it in logs)', submit: 'boolean (then Enter)', distance: 'number (0 to 1)' },
};

/** The arguments of an action that hold a target. A user's own action may use these names for something else. */
export function targetKeysOf({ args }: CommandSpec): string[] {
  return targetKeys.filter((key) => {
    const schema = args.shape[key] as z.ZodType | undefined;
    return schema?.safeParse({ node: 0 }).success && !schema.safeParse({ node: -1 }).success;
  });
}

function fieldsOf(
  { properties = {}, required = [] }: JsonSchema,
  named: Record<string, string | null> = {},
): string {
  const fields = Object.entries(properties as Record<string, JsonSchema>)
    .filter(([name]) => named[name] !== null)
    .map(([name, schema]) => {
      const explained =
        schema.description && schema.type !== 'string' && required.includes(name) && name !== 'ms';
      const type = named[name] ?? typeOf(schema) + (explained ? ` (${schema.description})` : '');
      return `${name}${required.includes(name) && name !== 'mode' ? '' : '?'}: ${type}`;
    });
  return `{${fields.join(', ')}}`;
}

function typeOf(schema: JsonSchema): string {
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join('|');
  if (schema.anyOf) return schema.anyOf.map(typeOf).join('|');
  if (schema.type === 'array' && typeof schema.items === 'object')
    return `${typeOf(schema.items as JsonSchema)}[]`;
  if (schema.properties) return fieldsOf(schema);
  return schema.type === 'integer' ? 'number' : String(schema.type ?? 'any');
}

export function signatureOf(spec: CommandSpec): string {
  const named = {
    ...Object.fromEntries(targetKeysOf(spec).map((key) => [key, 'TARGET'])),
    ...(spec.traits?.step && stepArguments),
  };
  return `${spec.name} ${fieldsOf(z.toJSONSchema(spec.args, { io: 'input', unrepresentable: 'any' }), named)}`;
}

/** Built-in steps whose signatures say enough. */
const plain = /^(tap|double-tap|long-press|drag|wait)$/;

/** A model needs a shorter word on these than a person does, and none on arguments that only tune them. */
const briefly: Record<string, string> = {
  swipe: 'swipe {direction: DIR, target?: TARGET}: The finger’s way',
  pinch: 'pinch {scale: number, target?: TARGET}: Above 1 zooms in',
  scroll: 'scroll {direction?: DIR, pages?: number, target?: TARGET}: "down" shows what is further down',
  'scroll-until': 'scroll-until {text?: string, direction?: DIR, target?: TARGET}: With no text, to the end',
  input:
    'input {text: string, target?: TARGET, mode?: "replace"|"append", submit?: boolean (then Enter), secret?: boolean (hide it in logs)}',
  key: 'key {key: string}: Such as BACK, HOME, ENTER',
  launch: 'launch {app: string}: By name or package',
  'wait-for': 'wait-for {...CHECK, timeoutMs?: number}',
};

/** Only an action that is not a built-in step needs its example. */
export function describeAction(spec: CommandSpec): string {
  if (briefly[spec.name]) return `- ${briefly[spec.name]}`;
  const meaning = plain.test(spec.name) ? '' : `: ${spec.description.replace(/\.$/, '')}`;
  const sample = spec.sample && !spec.traits?.step ? `. Example: ${JSON.stringify(spec.sample)}` : '';
  return `- ${signatureOf(spec)}${meaning}${sample}`;
}

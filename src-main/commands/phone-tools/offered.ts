import { z } from 'zod';
import { describeApi, screenAfterStep, type OfferedCommand } from '@shared/commands/api';
import type { CommandSpec } from '@shared/commands/spec';
import { TapscopeError } from '@shared/errors';

const addressSchema = z.object({
  device: z
    .string()
    .min(1)
    .optional()
    .describe('A serial or host:port; by default the only or current device'),
  display: z.int().min(0).optional().describe('The id of a display'),
});

const rewritten = ['prefixItems', 'oneOf', 'const', 'exclusiveMinimum', 'exclusiveMaximum'];

/** One keyword that a provider does not know makes it refuse every turn. Each call is still checked in full. */
function keepToCommonSubset({ jsonSchema: schema }: { jsonSchema: z.core.JSONSchema.JSONSchema }): void {
  if (schema.prefixItems) schema.items = schema.prefixItems[0];
  if (schema.oneOf) schema.anyOf = schema.oneOf;
  if (typeof schema.const === 'string') schema.enum = [schema.const];
  if (typeof schema.exclusiveMinimum === 'number') schema.minimum = schema.exclusiveMinimum;
  if (typeof schema.exclusiveMaximum === 'number') schema.maximum = schema.exclusiveMaximum;
  if (/\\[pPu]|\(\?/.test(schema.pattern ?? '')) delete schema.pattern;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  for (const keyword of [...rewritten, 'propertyNames', 'format', 'readOnly']) delete schema[keyword];
}

function jsonSchemaOf(schema: z.ZodObject): OfferedCommand['schema'] {
  const options = { io: 'input', unrepresentable: 'any', override: keepToCommonSubset } as const;
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, options);
  return rest as OfferedCommand['schema'];
}

export function describeCommand({ name, description, risk, args }: CommandSpec): OfferedCommand {
  const schema = jsonSchemaOf(args);
  const properties = { ...schema.properties, ...jsonSchemaOf(addressSchema).properties };
  return { name, description, risk, schema: { ...schema, properties } };
}

export function describeCommands(specs: CommandSpec[]): OfferedCommand[] {
  const isTool = ({ name }: CommandSpec): number => Number(name.startsWith('phone.'));
  return specs
    .filter(({ name }) => name !== describeApi.name && name !== screenAfterStep.name)
    .sort((a, b) => isTool(b) - isTool(a))
    .map(describeCommand);
}

/** Every call may name its device and display beside the command's own arguments. */
export function splitAddress(given: Record<string, unknown>): {
  address: z.infer<typeof addressSchema>;
  args: object;
} {
  const { device: _device, display: _display, ...args } = given;
  const { data, error } = addressSchema.safeParse(given);
  if (error) throw new TapscopeError('usage', z.prettifyError(error));
  return { address: data, args };
}

/** MCP allows fewer characters in a name. */
export function toolName(command: string): string {
  return command.replace(/[^A-Za-z0-9]/g, '_');
}

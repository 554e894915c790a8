/** Model settings as environment variables give them, under our prefixes and Midscene's. */
import { z } from 'zod';
import { TapscopeError } from '@shared/errors';
import { outputTokensSchema, providers, shrinkSchema, type ModelRole } from '@shared/settings/models';
import { parseJson } from '@shared/text';
import type { Environment } from '@main/steps/caller';

function json<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess((text) => parseJson(String(text)) ?? text, schema);
}

const texts = z.record(z.string(), z.string());

const variablesSchema = z
  .object({
    BASE_URL: z.string(),
    NAME: z.string(),
    FAMILY: z.string(),
    API_KEY: z.string(),
    PROVIDER: z.enum(providers),
    SHRINK: z.coerce.number().pipe(shrinkSchema),
    MAX_OUTPUT_TOKENS: z.coerce.number().pipe(outputTokensSchema),
    RESPONSE_FORMAT: z.string(),
    TIMEOUT: z.coerce.number().int().min(0).max(86_400_000),
    TEMPERATURE: z.coerce.number().min(0).max(2),
    RETRY_COUNT: z.coerce.number().int().min(0).max(100),
    RETRY_INTERVAL: z.coerce.number().min(0).max(600_000),
    HTTP_PROXY: z.string(),
    SOCKS_PROXY: z.string(),
    EXTRA_BODY_JSON: json(z.record(z.string(), z.unknown())),
    INIT_CONFIG_JSON: json(z.object({ defaultHeaders: texts.optional(), defaultQuery: texts.optional() })),
    REASONING_ENABLED: z.union([z.stringbool(), z.literal('default')]),
    REASONING_EFFORT: z.string(),
    REASONING_BUDGET: z.coerce.number().int().min(0),
  })
  .partial();

export type Variables = z.output<typeof variablesSchema>;

export interface VariableSet {
  prefix: string;
  values: Variables;
}

export const generalPrefixes = ['TAPSCOPE_MODEL_', 'MIDSCENE_MODEL_'];

/** Midscene's default model is the one that locates; the other two roles may each have their own. */
export const rolePrefixes: Record<ModelRole, string[]> = {
  planner: ['MIDSCENE_PLANNING_MODEL_'],
  locator: ['TAPSCOPE_LOCATOR_MODEL_'],
  insight: ['MIDSCENE_INSIGHT_MODEL_'],
};

export function readVariables(env: Environment, prefix: string): VariableSet {
  // OPENAI_API_KEY is set on many machines for other tools, so it counts only beside a Midscene model.
  const legacy: Environment =
    prefix === 'MIDSCENE_MODEL_' && env.MIDSCENE_MODEL_NAME
      ? { API_KEY: env.OPENAI_API_KEY, BASE_URL: env.OPENAI_BASE_URL }
      : {};
  const given = Object.keys(variablesSchema.shape)
    .map((name) => [name, (env[prefix + name] || legacy[name])?.trim()])
    .filter(([, value]) => value);
  const parsed = variablesSchema.safeParse(Object.fromEntries(given));
  if (parsed.success) return { prefix, values: parsed.data };
  const problems = parsed.error.issues.map(({ path, message }) => `${prefix}${String(path[0])}: ${message}`);
  throw new TapscopeError('usage', `${problems.join('; ')}.`, { cure: 'Correct the variable, or unset it.' });
}

import { z } from 'zod';
import { locateModes, policies } from '../commands/agent';
import { defineSettings } from './section';

export const agentSettings = defineSettings(
  'agent',
  z.object({
    policy: z.enum(policies).default('tree-first'),
    locate: z.enum(locateModes).default('plan'),
    strict: z.boolean().default(false),
    maxSteps: z.int().min(1).max(10_000).default(40),
    maxSeconds: z.number().gt(0).max(86_400).default(900),
    maxTokens: z.int().min(1).default(500_000),
    cache: z.boolean().default(false),
    /** Background that every prompt is sent with. */
    context: z.string().default(''),
    /** The path of a JavaScript module that exports the user's own actions. */
    actionsModule: z.string().default(''),
  }),
);

export type AgentSettings = z.output<typeof agentSettings.schema>;

import { z } from 'zod';
import { conventionSchema } from '../geometry/convention';
import { defineSettings } from './section';

export const providers = ['openai', 'anthropic', 'gemini'] as const;
export type Provider = (typeof providers)[number];

export const modelRoles = ['planner', 'locator'] as const;
/** `insight` answers assertions and queries. Only the environment sets it apart from the planner. */
export type ModelRole = (typeof modelRoles)[number] | 'insight';

export const customFamilySchema = conventionSchema.extend({
  shape: z.enum(['box', 'point']).default('box'),
  padTo: z.int().min(1).max(256).default(1),
  replies: z.enum(['json', 'ui-tars', 'auto-glm']).default('json'),
});

export type CustomFamily = z.output<typeof customFamilySchema>;

export const shrinkSchema = z.number().min(1).max(16);

export const endpointSchema = z.object({
  /** The wire format. `openai` is any OpenAI-compatible server. */
  provider: z.enum(providers).default('openai'),
  baseUrl: z.string().max(2000).default(''),
  name: z.string().max(500).default(''),
  /** Empty means: tell it from the model's name. */
  family: z.string().max(100).default(''),
  /** What the family `custom` means. */
  custom: customFamilySchema.prefault({}),
  /** The longest side that this endpoint leaves alone, where calibration found one. */
  maxLongSide: z.int().min(56).max(16_384).nullable().default(null),
  proxy: z.string().max(2000).default(''),
});

export type Endpoint = z.output<typeof endpointSchema>;

export const modelSettings = defineSettings(
  'models',
  z.object({
    planner: endpointSchema.prefault({}),
    locator: endpointSchema.prefault({}),
    /** Otherwise the planner also locates. */
    separateLocator: z.boolean().default(false),
    shrink: shrinkSchema.default(1),
    timeoutSeconds: z.number().min(1).max(3600).default(180),
    retries: z.int().min(0).max(10).default(3),
  }),
);

export type ModelSettings = z.output<typeof modelSettings.schema>;

/** A key is kept for one server, so that changing the address never sends it to another. */
export function modelKeyName(baseUrl: string): string {
  return `model-key:${URL.canParse(baseUrl) ? new URL(baseUrl).origin : ''}`;
}

export const modelPresets: Array<{ label: string; provider: Provider; baseUrl: string; example: string }> = [
  { label: 'OpenAI', provider: 'openai', baseUrl: 'https://api.openai.com/v1', example: 'gpt-5' },
  {
    label: 'Anthropic',
    provider: 'anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    example: 'claude-sonnet-4-5',
  },
  {
    label: 'Gemini',
    provider: 'gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    example: 'gemini-2.5-flash',
  },
  {
    label: 'OpenRouter',
    provider: 'openai',
    baseUrl: 'https://openrouter.ai/api/v1',
    example: 'qwen/qwen3-vl-235b-a22b-instruct',
  },
  {
    label: 'Alibaba DashScope',
    provider: 'openai',
    baseUrl: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
    example: 'qwen3-vl-plus',
  },
  {
    label: 'Volcano Engine',
    provider: 'openai',
    baseUrl: 'https://ark.cn-beijing.volces.com/api/v3',
    example: 'doubao-seed-1-6-vision-250815',
  },
  {
    label: 'Zhipu',
    provider: 'openai',
    baseUrl: 'https://open.bigmodel.cn/api/paas/v4',
    example: 'autoglm-phone',
  },
  { label: 'Moonshot', provider: 'openai', baseUrl: 'https://api.moonshot.ai/v1', example: 'kimi-k2.5' },
  { label: 'Ollama', provider: 'openai', baseUrl: 'http://127.0.0.1:11434/v1', example: 'qwen3-vl' },
  {
    label: 'LM Studio',
    provider: 'openai',
    baseUrl: 'http://127.0.0.1:1234/v1',
    example: 'qwen/qwen3-vl-4b',
  },
  {
    label: 'llama.cpp',
    provider: 'openai',
    baseUrl: 'http://127.0.0.1:8080/v1',
    example: 'Qwen3-VL-2B-Instruct',
  },
];

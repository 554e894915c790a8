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
  replies: z.enum(['json', 'ui-tars', 'auto-glm', 'mai-ui', 'gui-owl']).default('json'),
});

export type CustomFamily = z.output<typeof customFamilySchema>;

export const shrinkSchema = z.number().min(1).max(16);

export const outputTokensSchema = z.int().min(16).max(1_000_000);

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
    /** `off` is the lowest level where a model cannot stop. `provider` sends no parameter. */
    thinking: z.enum(['off', 'on', 'provider']).default('off'),
    maxOutputTokens: outputTokensSchema.default(4096),
    timeoutSeconds: z.number().min(1).max(3600).default(180),
    retries: z.int().min(0).max(10).default(3),
  }),
);

export type ModelSettings = z.output<typeof modelSettings.schema>;

/** A key is kept for one server, so that changing the address never sends it to another. */
export function modelKeyName(baseUrl: string): string {
  return `model-key:${URL.canParse(baseUrl) ? new URL(baseUrl).origin : ''}`;
}

export interface ModelPreset {
  label: string;
  provider: Provider;
  baseUrl: string;
  /** The request field that switches thinking on this server, whatever the model. */
  thinkingField?: 'reasoning' | 'reasoning_effort' | 'chat_template_kwargs';
  /** How to enlarge the context of a local server, which may be only 4,096 tokens. */
  raiseContext?: string;
}

/** A picture of this size costs about 1,000 tokens, which leaves a local server's context room for the text. */
export const localLongSide = 1280;

/** A preset names no model, since names go stale: the server is asked for its own. */
export const modelPresets: ModelPreset[] = [
  { label: 'OpenAI', provider: 'openai', baseUrl: 'https://api.openai.com/v1' },
  { label: 'Anthropic', provider: 'anthropic', baseUrl: 'https://api.anthropic.com/v1' },
  { label: 'Gemini', provider: 'gemini', baseUrl: 'https://generativelanguage.googleapis.com/v1beta' },
  {
    label: 'OpenRouter',
    provider: 'openai',
    baseUrl: 'https://openrouter.ai/api/v1',
    thinkingField: 'reasoning',
  },
  {
    label: 'Alibaba DashScope',
    provider: 'openai',
    baseUrl: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
  },
  { label: 'Volcano Engine', provider: 'openai', baseUrl: 'https://ark.cn-beijing.volces.com/api/v3' },
  { label: 'Zhipu', provider: 'openai', baseUrl: 'https://open.bigmodel.cn/api/paas/v4' },
  { label: 'Moonshot', provider: 'openai', baseUrl: 'https://api.moonshot.ai/v1' },
  {
    label: 'Ollama',
    provider: 'openai',
    baseUrl: 'http://127.0.0.1:11434/v1',
    // https://github.com/ollama/ollama/issues/12004
    thinkingField: 'reasoning_effort',
    raiseContext: 'Start Ollama with OLLAMA_CONTEXT_LENGTH=16384.',
  },
  {
    label: 'LM Studio',
    provider: 'openai',
    baseUrl: 'http://127.0.0.1:1234/v1',
    raiseContext: 'Load the model with a Context Length of 16384.',
  },
  {
    label: 'llama.cpp',
    provider: 'openai',
    baseUrl: 'http://127.0.0.1:8080/v1',
    thinkingField: 'chat_template_kwargs',
    raiseContext: 'Start llama-server with -c 16384.',
  },
];

export function presetAt(baseUrl: string): ModelPreset | undefined {
  return modelPresets.find((preset) => preset.baseUrl === baseUrl.replace('//localhost:', '//127.0.0.1:'));
}

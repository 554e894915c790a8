import type { Network, SystemProxy } from '@main/support/network';
import { TapscopeError } from '@shared/errors';
import {
  endpointSchema,
  localLongSide,
  modelKeyName,
  modelSettings,
  presetAt,
  type Endpoint,
  type ModelRole,
  type Provider,
} from '@shared/settings/models';
import type { Secrets, Settings } from '@shared/settings/section';
import type { Environment } from '@main/steps/caller';
import { generalPrefixes, readVariables, rolePrefixes, type Variables } from './environment';
import { findFamily, guessFamilyName, type Family } from './families';

export interface ModelSources {
  settings: Settings;
  secrets: Secrets;
  /** The caller's environment, which wins over the settings. */
  env: Environment;
  systemProxy?: SystemProxy;
}

/** Holds the key: never log it or hand it to the window. */
export interface ModelConfig {
  provider: Provider;
  baseUrl: string;
  name: string;
  family: Family;
  /** Neither a setting nor the model's name says how it gives positions, so pixels are only a guess. */
  unknownConvention: boolean;
  apiKey: string | null;
  proxy: string | null;
  network: Network;
  shrink: number;
  maxLongSide: number | null;
  /** 0 for none. */
  timeoutMs: number;
  retries: number;
  retryIntervalMs: number;
  temperature: number | undefined;
  maxOutputTokens: number;
  jsonMode: boolean;
  /** With `enabled` absent, the provider decides. */
  reasoning: { enabled?: boolean; effort?: string; budget?: number };
  extraBody: Record<string, unknown>;
  headers: Record<string, string>;
  query: Record<string, string>;
  /** The names of the environment variables that took effect. */
  variables: string[];
  /** The part of the settings that describes this model, and what it holds for it. */
  saved: { slot: 'planner' | 'locator'; endpoint: Endpoint };
}

function checkAddress(address: string, what: string, schemes: string[], example: string): void {
  if (URL.canParse(address) && schemes.includes(new URL(address).protocol)) return;
  // The address is not repeated, since it can hold a password.
  throw new TapscopeError('usage', `The model's ${what} is not a URL that Tapscope can use.`, {
    cure: `Give one such as ${example}.`,
  });
}

function trimAddress(address: string): string {
  return address
    .trim()
    .replace(/\/+$/, '')
    .replace(/\/chat\/completions$/, '');
}

/**
 * Null when no model is set up. Throws when one is set up wrongly. With `serverOnly` the name may be empty, as
 * it is while the user has yet to choose from the server's list.
 */
export function resolveModel(
  role: ModelRole,
  { settings, secrets, env, systemProxy }: ModelSources,
  { serverOnly = false } = {},
): ModelConfig | null {
  const all = settings.get(modelSettings);
  const own = rolePrefixes[role]
    .map((prefix) => readVariables(env, prefix))
    .filter(({ values }) => values.NAME);
  const separate =
    role === 'locator' &&
    (own.length > 0 || (all.separateLocator && (serverOnly || all.locator.name !== '')));
  const slot = separate ? 'locator' : 'planner';
  const general =
    separate && own.length === 0 ? [] : generalPrefixes.map((prefix) => readVariables(env, prefix));
  const sets = env.TAPSCOPE_MODEL_NAME && !separate ? general : [...own, ...general];

  const variables = new Set<string>();
  const take = <Name extends keyof Variables>(name: Name, from = sets): Variables[Name] => {
    const set = from.find(({ values }) => values[name] !== undefined);
    if (set) variables.add(set.prefix + name);
    return set?.values[name];
  };

  const stored = all[slot];
  const name = take('NAME') ?? stored.name.trim();
  // Variables that name another model or server say nothing about this one.
  const ofModel = sets.filter(({ values }) => (values.NAME ?? name) === name);
  const baseUrl = trimAddress(take('BASE_URL') ?? stored.baseUrl);
  if (serverOnly ? baseUrl === '' : name === '' && !sets.some(({ values }) => values.BASE_URL)) return null;
  if ((name === '' && !serverOnly) || baseUrl === '') {
    const [missing, variable] = name === '' ? ['name', 'NAME'] : ['address', 'BASE_URL'];
    throw new TapscopeError('usage', `The model has no ${missing}.`, {
      cure: `Set it in Settings, under Models, or in TAPSCOPE_MODEL_${variable}.`,
    });
  }
  checkAddress(baseUrl, 'address', ['http:', 'https:'], 'http://127.0.0.1:11434/v1');
  if (new URL(baseUrl).username || new URL(baseUrl).password) {
    throw new TapscopeError('usage', "The model's address holds a user name or password.", {
      cure: 'Remove it from the address, and give the key as the API key.',
    });
  }
  const sameServer = (address: string): boolean => modelKeyName(address) === modelKeyName(baseUrl);
  const ofServer = sets.filter(({ values }) => sameServer(values.BASE_URL ?? baseUrl));
  const server = trimAddress(stored.baseUrl) === baseUrl ? stored : null;
  const model = server && stored.name.trim() === name ? stored : null;

  const preset = presetAt(baseUrl);
  const provider = take('PROVIDER', ofServer) ?? server?.provider ?? preset?.provider ?? 'openai';
  const chosenFamily = take('FAMILY', ofModel) ?? model?.family;
  const familyName = chosenFamily || guessFamilyName(name);
  const custom = model || variables.has('TAPSCOPE_MODEL_FAMILY') ? stored.custom : undefined;
  const family = findFamily(familyName, custom);
  const proxy = take('HTTP_PROXY') ?? take('SOCKS_PROXY') ?? (server?.proxy.trim() || null);
  if (proxy) checkAddress(proxy, 'proxy', ['http:', 'https:', 'socks:', 'socks5:'], 'http://127.0.0.1:8888');
  // A calibrated model has the family `custom`, and still rejects what its own family rejects.
  const ownTemperature = family.ownTemperature ?? findFamily(guessFamilyName(name)).ownTemperature;
  const init = take('INIT_CONFIG_JSON', ofServer);
  const effort = take('REASONING_EFFORT', ofModel);
  const budget = take('REASONING_BUDGET', ofModel);
  // Whoever names an effort or a budget wants thinking, whatever the setting.
  const bySetting =
    all.thinking === 'provider' || (effort ?? budget) !== undefined ? 'default' : all.thinking === 'on';
  const thinks = take('REASONING_ENABLED', ofModel) ?? bySetting;
  return {
    provider,
    baseUrl,
    name,
    family,
    unknownConvention: !chosenFamily && familyName === 'custom',
    apiKey: take('API_KEY', ofServer) ?? (secrets.get(modelKeyName(baseUrl))?.trim() || null),
    proxy,
    network: { env, systemProxy },
    shrink: take('SHRINK') ?? all.shrink,
    maxLongSide: model?.maxLongSide ?? (preset?.raiseContext ? localLongSide : null),
    timeoutMs: take('TIMEOUT') ?? Math.round(all.timeoutSeconds * 1000),
    retries: take('RETRY_COUNT') ?? all.retries,
    retryIntervalMs: take('RETRY_INTERVAL') ?? 1000,
    temperature: take('TEMPERATURE', ofModel) ?? (ownTemperature ? undefined : 0),
    maxOutputTokens: take('MAX_OUTPUT_TOKENS') ?? all.maxOutputTokens,
    jsonMode: take('RESPONSE_FORMAT', ofModel) !== 'none' && !family.noJsonMode,
    reasoning: { enabled: thinks === 'default' ? undefined : thinks, effort, budget },
    extraBody: take('EXTRA_BODY_JSON', ofModel) ?? {},
    headers: init?.defaultHeaders ?? {},
    query: init?.defaultQuery ?? {},
    variables: [...variables],
    saved: {
      slot,
      endpoint: model ?? endpointSchema.parse({ provider, baseUrl, name, proxy: server?.proxy }),
    },
  };
}

export function requireModel(role: ModelRole, sources: ModelSources): ModelConfig {
  const config = resolveModel(role, sources);
  if (config) return config;
  throw new TapscopeError('no-model', 'No model is set up.', {
    cure: 'Set one in Settings, under Models, or with TAPSCOPE_MODEL_BASE_URL and TAPSCOPE_MODEL_NAME.',
    windowCure: 'Set one in Settings, under Models.',
  });
}

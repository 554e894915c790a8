import type { ModelMessage } from 'ai';
import { pause } from '@main/support/waiting';
import { TapscopeError } from '@shared/errors';
import type { TokenUsage } from '@shared/events';
import { traceAnswer } from '@shared/geometry/answer';
import type { Bounds, Conversion, DisplayGeometry, ModelImage, Size } from '@shared/geometry/spaces';
import type { Picture } from '@shared/observation';
import { presetAt } from '@shared/settings/models';
import { lastAnswerIn } from '../replies/proposal';
import type { ModelConfig } from './config';
import { cutFailure, isFromOllama, ollama } from './context';
import type { Failure } from './failures';
import type { Family } from './families';
import { isOpenAiModel } from './reasoning';
import { planPicture, renderPicture, type ModelPicture } from './picture';

export type MessagePart = string | { bytes: Uint8Array; mime: string; image?: ModelImage };

export type Message = { role: 'user'; content: MessagePart[] } | { role: 'assistant'; content: string };

export interface ModelRequest {
  system?: string;
  messages: Message[];
  /** Lowers the cap that the settings give. */
  maxOutputTokens?: number;
  /** The reply is to be one JSON object, so the provider's JSON mode applies. */
  json?: boolean;
  /** At a temperature of 0, a model that is asked again gives the same reply again. */
  afresh?: boolean;
  signal?: AbortSignal;
  onText?(delta: string): void;
  onReasoning?(delta: string): void;
  /** What was streamed before a retry is void. */
  onRetry?(reason: string, waitMs: number): void;
}

export interface ModelReply {
  /** As the model wrote it, with any `<think>` tags. */
  text: string;
  reasoning: string;
  usage: TokenUsage | null;
  /** The reply was cut off at the token limit. */
  truncated: boolean;
  durationMs: number;
  /** The request as JSON, without the key or the bytes of pictures. */
  request: string;
}

const overviewLongSide = 768;
const longestWaitMs = 120_000;
/** No tokenizer averages more, so a longer reply comes from a server that ignores the cap. */
const mostCharactersPerToken = 8;
const afreshTemperature = 0.7;
/** Finish reasons of OpenAI-compatible servers that the SDK does not know for failures. */
const brokenOff = /^(error|network_error|sensitive)$/;

function toSdkMessage(message: Message): ModelMessage {
  if (message.role === 'assistant') return message;
  const content = message.content.map((part) =>
    typeof part === 'string'
      ? { type: 'text' as const, text: part }
      : { type: 'image' as const, image: part.bytes, mediaType: part.mime },
  );
  return { role: 'user', content };
}

type Sdks = [
  typeof import('ai'),
  typeof import('./providers'),
  typeof import('./transport'),
  typeof import('./failures'),
];

/** They take a good part of a second to load, which commands that ask no model should not pay. */
export function loadSdks(): Promise<Sdks> {
  return Promise.all([import('ai'), import('./providers'), import('./transport'), import('./failures')]);
}

export class ModelClient {
  #config: ModelConfig;
  readonly #onRefusal: (config: ModelConfig) => void;

  /** `onRefusal` is given the configuration that is used once the server has refused a parameter. */
  constructor(config: ModelConfig, onRefusal: (config: ModelConfig) => void = () => {}) {
    this.#config = config;
    this.#onRefusal = onRefusal;
  }

  get name(): string {
    return this.#config.name;
  }

  get family(): Family {
    return this.#config.family;
  }

  /** The picture to send of a screen, or of a region of it for a closer look. */
  prepare(picture: Pick<Picture, 'bytes' | 'size'>, screen: Size, region?: Bounds): Promise<ModelPicture> {
    return renderPicture(picture, planPicture(this.#config, screen, region));
  }

  /** A smaller picture, for when the tree gives the labels and the picture only the layout. */
  prepareOverview(picture: Pick<Picture, 'bytes' | 'size'>, screen: Size): Promise<ModelPicture> {
    const maxLongSide = Math.min(this.#config.maxLongSide ?? Infinity, overviewLongSide);
    return renderPicture(picture, planPicture({ ...this.#config, maxLongSide }, screen));
  }

  /** Reads a point or box that the model gave for a prepared picture. */
  locate(answer: unknown, image: ModelImage, geometry: DisplayGeometry): Conversion {
    return traceAnswer(answer, this.family.convention, image, geometry);
  }

  /** A failure is a `TapscopeError` whose `details.request` is what was sent; an abort throws its reason. */
  async ask(request: ModelRequest): Promise<ModelReply> {
    const { retries, retryIntervalMs } = this.#config;
    const started = performance.now();
    for (let attempt = 0; ; attempt++) {
      const result = await this.#attempt(request);
      if ('text' in result) return { ...result, durationMs: Math.round(performance.now() - started) };
      if (this.#doWithout(result.refused, request)) {
        this.#onRefusal(this.#config);
        attempt--;
        continue;
      }
      const { code, message, cure, retryable, details } = result;
      const waitMs = result.waitMs ?? Math.min(retryIntervalMs * 2 ** attempt, longestWaitMs);
      if (!retryable || attempt >= retries || waitMs > longestWaitMs) {
        const asked = waitMs > longestWaitMs ? ` It asks to wait ${Math.ceil(waitMs / 1000)} s.` : '';
        const tried = attempt > 0 ? ` Tried ${attempt + 1} times.` : '';
        throw new TapscopeError(code, message + asked + tried, { cure, details });
      }
      request.onRetry?.(message, waitMs);
      // An abort is thrown by the next attempt.
      await pause(waitMs, request.signal);
    }
  }

  /**
   * Gives up, for good, a parameter that was sent only to save time and tokens. LM Studio has no `json_object`
   * mode, and some models cannot stop thinking: those that take levels get `low` before their own default.
   */
  #doWithout(refused: Failure['refused'], { json }: ModelRequest): boolean {
    const config = this.#config;
    if (refused === 'json-mode' && json && config.jsonMode) this.#config = { ...config, jsonMode: false };
    if (refused === 'thinking' && config.reasoning.enabled === false) {
      const takesLevels = config.provider === 'gemini' || isOpenAiModel(config);
      const isLowLeft = takesLevels && config.reasoning.effort === undefined;
      const reasoning = isLowLeft
        ? { ...config.reasoning, effort: 'low' }
        : { budget: config.reasoning.budget };
      this.#config = { ...config, reasoning };
    }
    return this.#config !== config;
  }

  async #attempt(request: ModelRequest, checksCut = true): Promise<Omit<ModelReply, 'durationMs'> | Failure> {
    const [{ streamText }, { createProviderModel }, { createTransport }, { explainFailure, maskKeys }] =
      await loadSdks();
    request.signal?.throwIfAborted();
    // The SDK would print its warnings into the output of --json.
    globalThis.AI_SDK_LOG_WARNINGS = false;
    const config = { ...this.#config, jsonMode: this.#config.jsonMode && request.json === true };
    const maxOutputTokens = Math.min(config.maxOutputTokens, request.maxOutputTokens ?? Infinity);
    const mostCharacters = (maxOutputTokens + (config.reasoning.budget ?? 0)) * mostCharactersPerToken;
    const transport = createTransport(config);
    const sent = (): string => maskKeys(transport.request(), config);
    const timeout = config.timeoutMs > 0 ? AbortSignal.timeout(config.timeoutMs) : undefined;
    const abortSignal = AbortSignal.any([request.signal, timeout].filter((signal) => signal !== undefined));
    try {
      const { fullStream } = streamText({
        ...createProviderModel(config, transport.fetch),
        // The other providers cache a repeated beginning unasked.
        system: request.system && {
          role: 'system',
          content: request.system,
          providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } },
        },
        messages: request.messages.map(toSdkMessage),
        maxOutputTokens,
        temperature: request.afresh && config.temperature === 0 ? afreshTemperature : config.temperature,
        maxRetries: 0,
        includeRawChunks: true,
        abortSignal,
        // Errors arrive as parts of the stream. Without this the SDK also prints them, request and all.
        onError: () => {},
      });
      let text = '';
      let reasoning = '';
      let isOllama = presetAt(config.baseUrl) === ollama;
      for await (const part of fullStream) {
        if (part.type === 'error') throw part.error;
        if (part.type === 'raw') isOllama ||= isFromOllama(part.rawValue);
        if (text.length + reasoning.length > mostCharacters)
          return { text, reasoning, usage: null, truncated: true, request: sent() };
        if (part.type === 'text-delta') {
          text += part.text;
          request.onText?.(part.text);
        } else if (part.type === 'reasoning-delta') {
          reasoning += part.text;
          request.onReasoning?.(part.text);
        } else if (part.type === 'finish' && part.rawFinishReason !== undefined) {
          if (
            ['content-filter', 'error'].includes(part.finishReason) ||
            brokenOff.test(part.rawFinishReason)
          ) {
            return {
              code: 'model-refused',
              message: `The provider ended the reply of "${config.name}" with the reason "${part.rawFinishReason}".`,
              cure: 'Try again, reword the prompt, or use another model for this screen.',
              retryable: false,
              details: { request: sent() },
            };
          }
          const { inputTokens: input, outputTokens: output = 0 } = part.totalUsage;
          const cut =
            checksCut &&
            isOllama &&
            input !== undefined &&
            (await cutFailure(request, { input, output }, config, (again) => this.#attempt(again, false)));
          if (cut) return { ...cut, details: { request: sent() } };
          return {
            // A server whose parser misses the end of the thinking puts the whole reply there.
            text: text.trim() === '' ? lastAnswerIn(reasoning) : text,
            reasoning,
            usage: input === undefined ? null : { input, output },
            truncated: part.finishReason === 'length',
            request: sent(),
          };
        }
      }
      throw new Error('the stream ended early');
    } catch (error) {
      request.signal?.throwIfAborted();
      const details = { request: sent() };
      if (timeout?.aborted) {
        const message = `The model "${config.name}" did not finish its reply in ${config.timeoutMs / 1000} s.`;
        const cure = 'Raise the time-out or the shrink in Settings, under Models.';
        return { code: 'model-timeout', message, cure, retryable: false, details };
      }
      const sentPicture = request.messages.some(
        ({ role, content }) => role === 'user' && content.some((part) => typeof part !== 'string'),
      );
      return { ...explainFailure(error, config, sentPicture), details };
    } finally {
      await transport.close();
    }
  }
}

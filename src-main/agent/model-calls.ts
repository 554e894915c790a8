import { randomUUID } from 'node:crypto';
import { TapscopeError, toErrorInfo, type ErrorInfo } from '@shared/errors';
import type { ModelCall, TokenUsage } from '@shared/events';
import type { Observation } from '@shared/observation';
import type { EventSink } from '@shared/ports';
import { shorten } from '@shared/text';
import type { Message, ModelClient, ModelReply } from './models/client';
import { estimateInput } from './models/context';
import type { ModelPicture } from './models/picture';
import { thoughtIn } from './replies/json';
import { malformed } from './replies/proposal';

/** How often a reply that cannot be read is asked for again. */
export const maxRepairs = 2;
/** OpenAI refuses a lower cap. */
const leastOutputTokens = 16;
const maxReplyLength = 200_000;
const streamEveryMs = 80;
const streamedLength = 2000;

export interface Question {
  role: ModelCall['role'];
  system?: string;
  messages: Message[];
  observation: Observation;
  /** The pictures among the messages. */
  pictures: ModelPicture[];
  task?: unknown;
}

export interface Answer<Value> {
  value: Value;
  reply: string;
  callIds: string[];
}

export interface CallNeeds {
  events: EventSink;
  signal: AbortSignal;
  maxTokens: number;
  stream(callId: string, role: ModelCall['role'], reasoning: string): void;
  /** Takes the values of variables out of a text before it is sent. */
  hide?(this: void, text: string): string;
  /** Resolves to whether a request that failed is to be sent again. */
  offerRetry?(this: void, error: ErrorInfo): Promise<boolean>;
}

/** For an endpoint that reports no usage, so that the token limit still binds. */
function estimateTokens(question: Question, { text, reasoning }: ModelReply): number {
  return Math.ceil(estimateInput(question) + (text + reasoning).length / 4);
}

function hideIn(message: Message, hide: (text: string) => string): Message {
  if (message.role === 'assistant') return { ...message, content: hide(message.content) };
  const content = message.content.map((part) => (typeof part === 'string' ? hide(part) : part));
  return { ...message, content };
}

/** Every question to a model goes through here: logged, streamed, counted, and asked again when unreadable. */
export class ModelCalls {
  readonly usage: TokenUsage & { calls: number } = { input: 0, output: 0, calls: 0 };
  readonly #needs: CallNeeds;
  #spent = 0;

  constructor(needs: CallNeeds) {
    this.#needs = needs;
  }

  /** `read` throws `malformed` for a reply that cannot be used. */
  async ask<Value>(
    client: ModelClient,
    question: Question,
    read: (reply: string) => Value,
  ): Promise<Answer<Value>> {
    const callIds: string[] = [];
    const { hide = (text) => text, offerRetry, signal } = this.#needs;
    const first = question.messages.map((message): Message => hideIn(message, hide));
    let messages = first;
    for (;;) {
      const callId = randomUUID();
      const asked = { ...question, messages };
      const reply = await this.#send(client, asked, callId, callIds.length >= maxRepairs).catch(
        async (error: unknown) => {
          if (signal.aborted || !(await offerRetry?.(toErrorInfo(error)))) throw error;
        },
      );
      if (!reply) continue;
      callIds.push(callId);
      try {
        if (reply.text.length > maxReplyLength) throw malformed('The reply is far too long.');
        if (reply.truncated) throw malformed('The reply was cut off at the token limit. Keep it short.');
        const value = read(reply.text);
        this.#log(client, asked, callId, reply, null);
        return { value, reply: reply.text, callIds };
      } catch (error) {
        this.#log(client, asked, callId, reply, error);
        const { code, message } = toErrorInfo(error);
        if (code !== 'malformed-reply') throw error;
        if (callIds.length > maxRepairs) {
          const cause = `${client.name} gave no usable reply in ${callIds.length} tries. ${message}`;
          throw new TapscopeError('malformed-reply', cause, {
            cure: 'Look at its raw replies in the run, check the model family, or use a stronger model.',
          });
        }
        messages = [
          ...first,
          { role: 'assistant', content: shorten(reply.text.trim(), 1000) || '(nothing)' },
          {
            role: 'user',
            content: [`Nothing was done. ${hide(message)} Reply again, in the format you were given.`],
          },
        ];
      }
    }
  }

  async #send(client: ModelClient, question: Question, callId: string, afresh: boolean): Promise<ModelReply> {
    const { events, signal, maxTokens } = this.#needs;
    if (this.#spent >= maxTokens) {
      throw new TapscopeError(
        'token-limit',
        `The limit of ${maxTokens} tokens was reached: ${this.#spent} are spent.`,
        {
          cure: 'Raise the limit with --max-tokens or in Settings.',
          windowCure: 'Raise the limit in Settings.',
        },
      );
    }
    const started = performance.now();
    const partial = { text: '', reasoning: '' };
    let flush: NodeJS.Timeout | undefined;
    const append = (field: keyof typeof partial) => (delta: string) => {
      partial[field] += delta;
      flush ??= setTimeout(() => {
        flush = undefined;
        const reasoning = thoughtIn(partial.text.slice(0, maxReplyLength)) || partial.reasoning;
        this.#needs.stream(callId, question.role, reasoning.slice(-streamedLength));
      }, streamEveryMs);
    };
    this.#needs.stream(callId, question.role, '');
    this.usage.calls++;
    try {
      const reply = await client.ask({
        system: question.system,
        messages: question.messages,
        afresh,
        json: !(client.family.native && ['plan', 'locate'].includes(question.role)),
        maxOutputTokens: Math.max(leastOutputTokens, maxTokens - this.#spent),
        signal,
        onText: append('text'),
        onReasoning: append('reasoning'),
        onRetry: (reason, waitMs) => {
          Object.assign(partial, { text: '', reasoning: '' });
          const text = `${reason} Trying again in ${Math.ceil(waitMs / 1000)} s.`;
          events.emit({ type: 'note', level: 'warning', kind: 'retry', text });
        },
      });
      this.usage.input += reply.usage?.input ?? 0;
      this.usage.output += reply.usage?.output ?? 0;
      this.#spent += reply.usage ? reply.usage.input + reply.usage.output : estimateTokens(question, reply);
      return reply;
    } catch (error) {
      const { details, ...info } = toErrorInfo(error);
      const { request = '' } = Object(details) as { request?: string };
      const durationMs = Math.round(performance.now() - started);
      const broken = { ...partial, usage: null, truncated: true, durationMs, request };
      const failure = TapscopeError.from(info);
      this.#log(client, question, callId, broken, failure);
      throw failure;
    } finally {
      clearTimeout(flush);
    }
  }

  #log(client: ModelClient, question: Question, callId: string, reply: ModelReply, error: unknown): void {
    const { events } = this.#needs;
    const { role, observation, pictures, task } = question;
    events.observed(observation);
    const call: ModelCall = {
      callId,
      role,
      model: client.name,
      family: client.family.name,
      observationId: observation.id,
      images: pictures.map(({ bytes, image }) => ({ asset: events.attach(bytes, 'jpg'), size: image.size })),
      request: events.attach(reply.request || '{}', 'json'),
      task,
      reply: reply.text.slice(0, maxReplyLength),
      reasoning: reply.reasoning || thoughtIn(reply.text),
      usage: reply.usage,
      durationMs: reply.durationMs,
      error: error ? toErrorInfo(error) : null,
    };
    events.emit({ type: 'model-call', call });
  }
}

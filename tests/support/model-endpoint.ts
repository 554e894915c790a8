/** A scripted model server on loopback that speaks the OpenAI, Anthropic and Gemini wire formats. */
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface SeenRequest {
  path: string;
  headers: IncomingHttpHeaders;
  body: any;
  /** Every text of the request, the system prompt included. */
  text: string;
  images: Buffer[];
  /** Becomes true when the client goes away before the reply is complete. */
  aborted: boolean;
}

export interface ScriptedReply {
  text?: string;
  reasoning?: string;
  /** Fails with this status and `body`. */
  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
  /** Sends the reply but for its end, then stays silent (`hang`), closes (`end`) or drops the socket. */
  unfinished?: 'hang' | 'end' | 'drop';
  /** Answers in one piece, as some gateways do. */
  whole?: boolean;
  truncated?: boolean;
  /** The finish reason, in the format's own word. */
  finish?: string;
  /** The tokens to report in the OpenAI format. */
  usage?: { input: number; output: number };
  /** The `system_fingerprint` of the OpenAI format. */
  fingerprint?: string;
}

type Reply = string | ScriptedReply;
export type Responder = (request: SeenRequest, index: number) => Reply | Promise<Reply>;

const pieces = (text = '') => text.match(/[^]{1,16}/gu) ?? [];

function openAiEvents({ text, reasoning, truncated, finish, usage, fingerprint }: ScriptedReply) {
  const { input = 100, output = 20 } = usage ?? {};
  const chunk = (delta: object, finish_reason: string | null = null) => ({
    id: 'chatcmpl-1',
    object: 'chat.completion.chunk',
    system_fingerprint: fingerprint,
    choices: [{ index: 0, delta, finish_reason }],
  });
  return {
    start: [
      chunk({ role: 'assistant' }),
      ...pieces(reasoning).map((piece) => chunk({ reasoning_content: piece })),
      ...pieces(text).map((piece) => chunk({ content: piece })),
    ],
    end: [
      chunk({}, finish ?? (truncated ? 'length' : 'stop')),
      {
        choices: [],
        usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
      },
      '[DONE]',
    ],
  };
}

function anthropicEvents({ text, reasoning, truncated, finish }: ScriptedReply) {
  const block = (index: number, type: string, content?: string) => [
    { type: 'content_block_start', index, content_block: { type, [type]: '' } },
    ...pieces(content).map((piece) => ({
      type: 'content_block_delta',
      index,
      delta: { type: `${type}_delta`, [type]: piece },
    })),
    { type: 'content_block_stop', index },
  ];
  return {
    start: [
      { type: 'message_start', message: { id: 'msg_1', role: 'assistant', usage: { input_tokens: 100 } } },
      ...(reasoning ? block(0, 'thinking', reasoning) : []),
      ...block(reasoning ? 1 : 0, 'text', text),
    ],
    end: [
      {
        type: 'message_delta',
        delta: { stop_reason: finish ?? (truncated ? 'max_tokens' : 'end_turn') },
        usage: { output_tokens: 20 },
      },
      { type: 'message_stop' },
    ],
  };
}

function geminiEvents({ text, reasoning, truncated, finish }: ScriptedReply) {
  const chunk = (part: object) => ({ candidates: [{ content: { role: 'model', parts: [part] } }] });
  return {
    start: [
      ...pieces(reasoning).map((piece) => chunk({ text: piece, thought: true })),
      ...pieces(text).map((piece) => chunk({ text: piece })),
    ],
    end: [
      {
        candidates: [
          {
            content: { role: 'model', parts: [] },
            finishReason: finish ?? (truncated ? 'MAX_TOKENS' : 'STOP'),
          },
        ],
        usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 },
      },
    ],
  };
}

function contentOf(body: unknown) {
  const texts: string[] = [];
  const images: Buffer[] = [];
  JSON.stringify(body, (key, value) => {
    if (typeof value !== 'string') return value;
    if (key === 'text' || key === 'content') texts.push(value);
    if (key === 'url' || key === 'data') images.push(Buffer.from(value.replace(/^data:.*?,/, ''), 'base64'));
    return value;
  });
  return { text: texts.join('\n'), images };
}

export const isClosingLook = ({ text }: Pick<SeenRequest, 'text'>) =>
  text.includes('You judge whether an agent');

export const lookSays = (answer: 'yes' | 'no' | 'cannot tell', reason = 'So it looks.') =>
  JSON.stringify({ reason, answer });

const cannotTell = [lookSays('cannot tell')];

/**
 * A list is played in order, and its last reply repeats. Unless it says otherwise, a reply counts 100 tokens in and 20 out.
 * The closing look has a script of its own, which by default cannot tell, and its requests are kept apart in `looks`.
 */
export async function startModelEndpoint(
  script: Reply[] | Responder = ['OK'],
  judge: Reply[] | Responder = cannotTell,
) {
  const requests: SeenRequest[] = [];
  const looks: SeenRequest[] = [];
  const server = createServer((incoming, response) => {
    const serve = async () => {
      const body = incoming.method === 'GET' ? {} : await json(incoming);
      const path = incoming.url ?? '';
      const request: SeenRequest = {
        path,
        headers: incoming.headers,
        body,
        ...contentOf(body),
        aborted: false,
      };
      response.on('close', () => (request.aborted = !response.writableEnded));
      const [seen, replies] = isClosingLook(request) ? [looks, judge] : [requests, script];
      const index = seen.push(request) - 1;
      const given = Array.isArray(replies)
        ? replies[Math.min(index, replies.length - 1)]!
        : await replies(request, index);
      const reply = typeof given === 'string' ? { text: given } : given;
      if (reply.status || reply.whole) {
        const whole = {
          choices: [{ message: { role: 'assistant', content: reply.text }, finish_reason: 'stop' }],
        };
        const content = reply.whole ? whole : (reply.body ?? { error: { message: 'Scripted failure' } });
        response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
        response.end(typeof content === 'string' ? content : JSON.stringify(content));
        return;
      }
      const format = path.includes('/messages')
        ? anthropicEvents
        : path.includes(':stream')
          ? geminiEvents
          : openAiEvents;
      const { start, end } = format(reply);
      const wire = (events: unknown[]) =>
        events
          .map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`)
          .join('');
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.write(wire(start), () => reply.unfinished === 'drop' && response.destroy());
      if (!reply.unfinished) response.end(wire(end));
      else if (reply.unfinished === 'end') response.end();
    };
    serve().catch((error) => response.writeHead(400).end(`The script failed: ${error}`));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return {
    baseUrl,
    requests,
    looks,
    /** The variables that point Tapscope at this endpoint. */
    env: (family = 'gpt-5', name = 'scripted') => ({
      TAPSCOPE_MODEL_BASE_URL: baseUrl,
      TAPSCOPE_MODEL_NAME: name,
      TAPSCOPE_MODEL_FAMILY: family,
      TAPSCOPE_MODEL_API_KEY: 'sk-scripted-0123456789',
      TAPSCOPE_MODEL_RETRY_INTERVAL: '1',
    }),
    /** Starts over with another script. */
    play(next: Reply[] | Responder, nextJudge: Reply[] | Responder = cannotTell) {
      [script, judge] = [next, nextJudge];
      requests.length = looks.length = 0;
    },
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export type ModelEndpoint = Awaited<ReturnType<typeof startModelEndpoint>>;

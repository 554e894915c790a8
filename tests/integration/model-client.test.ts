import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, createServer as createTcpServer, type AddressInfo } from 'node:net';
import { afterAll, describe, expect, test } from 'vitest';
import { ModelClient, type ModelRequest } from '@main/agent/models/client';
import { requireModel } from '@main/agent/models/config';
import { compatibleReasoning } from '@main/agent/models/reasoning';
import { drawColour } from '@main/agent/models/targets';
import { modelSettings } from '@shared/settings/models';
import { startHost } from '../support/host';
import { startModelEndpoint, type ScriptedReply } from '../support/model-endpoint';

const host = startHost();
const endpoint = await startModelEndpoint();
const picture = { bytes: (await drawColour('red')).bytes, mime: 'image/png' };
const key = endpoint.env().TAPSCOPE_MODEL_API_KEY;
afterAll(() => Promise.all([host.close(), endpoint.close()]));

function ask(
  script: Array<string | ScriptedReply>,
  variables: Record<string, string> = {},
  more: Partial<ModelRequest> = {},
) {
  endpoint.play(script);
  const own = Object.entries(variables).map(([name, value]) => [`TAPSCOPE_MODEL_${name}`, value]);
  const config = requireModel('planner', { ...host, env: { ...endpoint.env(), ...Object.fromEntries(own) } });
  return new ModelClient(config).ask({
    system: 'Be brief.',
    messages: [{ role: 'user', content: ['Where?', picture] }],
    ...more,
  });
}

describe.each([
  {
    PROVIDER: 'openai',
    path: '/v1/chat/completions',
    header: ['authorization', `Bearer ${key}`],
    image: '"image_url":{"url":"data:image/png;base64,',
  },
  {
    PROVIDER: 'anthropic',
    path: '/v1/messages',
    header: ['x-api-key', key],
    image: '"source":{"type":"base64","media_type":"image/png"',
  },
  {
    PROVIDER: 'gemini',
    path: '/v1/models/scripted:streamGenerateContent?alt=sse',
    header: ['x-goog-api-key', key],
    image: '"inlineData":{"mimeType":"image/png"',
  },
])('$PROVIDER', ({ PROVIDER, path, header, image }) => {
  test('sends the picture and the key, streams reasoning, and logs neither key nor bytes', async () => {
    const streamed: string[] = [];
    const reasoning = 'The button is near the top, 你好.';
    const reply = await ask(
      [{ text: '{"point": [10, 20]}', reasoning }],
      { PROVIDER },
      { onReasoning: (piece) => streamed.push(piece) },
    );
    expect(reply).toMatchObject({
      text: '{"point": [10, 20]}',
      reasoning,
      usage: { input: 100, output: 20 },
      truncated: false,
    });
    expect(streamed.length).toBeGreaterThan(1);
    const seen = endpoint.requests[0]!;
    expect([seen.path, seen.headers[header[0]!], seen.text.split('\n').sort()]).toEqual([
      path,
      header[1],
      ['Be brief.', 'Where?'],
    ]);
    expect(JSON.stringify(seen.body)).toContain(image);
    expect(seen.images[0]!.equals(picture.bytes)).toBe(true);
    expect(reply.request).toContain(`<picture, ${picture.bytes.length} bytes>`);
    expect(reply.request).not.toContain(key);
  });

  test('a reply that stops half way is a failure, and one cut at the limit says so', async () => {
    await expect(ask([{ text: '{"action": "fini', unfinished: 'end' }], { PROVIDER })).rejects.toMatchObject({
      code: 'model-reply',
    });
    expect(await ask([{ text: 'abc', truncated: true }], { PROVIDER })).toMatchObject({ truncated: true });
  });

  test('Stop aborts the request (AutoGLM-GUI 172)', async () => {
    const stop = new AbortController();
    const asking = ask(
      [{ text: 'Thinking', unfinished: 'hang' }],
      { PROVIDER },
      { signal: stop.signal, onText: () => stop.abort() },
    );
    await expect(asking).rejects.toMatchObject({ name: 'AbortError' });
    await expect.poll(() => endpoint.requests[0]!.aborted).toBe(true);
  });
});

test('429, 5xx and a dropped connection are retried, after what Retry-After asks', async () => {
  const waits: number[] = [];
  const script: Array<string | ScriptedReply> = [
    { status: 429, headers: { 'retry-after': '0.05' } },
    { status: 503 },
    { text: 'par', unfinished: 'drop' },
    'whole',
  ];
  expect(await ask(script, {}, { onRetry: (_, waitMs) => waits.push(waitMs) })).toMatchObject({
    text: 'whole',
  });
  expect(waits).toEqual([50, 2, 4]);
  await expect(ask([{ status: 500 }], { RETRY_COUNT: '1' })).rejects.toThrow('Tried 2 times');
  await expect(ask([{ status: 429, headers: { 'retry-after': '3600' } }])).rejects.toThrow(
    'asks to wait 3600 s',
  );
});

test('Stop ends the wait before a retry', async () => {
  const stop = new AbortController();
  const asking = ask(
    [{ status: 429, headers: { 'retry-after': '100' } }],
    {},
    { signal: stop.signal, onRetry: () => stop.abort() },
  );
  await expect(asking).rejects.toMatchObject({ name: 'AbortError' });
});

test('a silent model times out', () =>
  expect(ask([{ unfinished: 'hang' }], { TIMEOUT: '200' })).rejects.toMatchObject({ code: 'model-timeout' }));

test('gateways that do not stream, or give no finish reason, are read too', async () => {
  const body = 'data: {"choices":[{"delta":{"content":"terse"}}]}\n\ndata: [DONE]\n\n';
  expect(await ask([{ status: 200, headers: { 'content-type': 'text/event-stream' }, body }])).toMatchObject({
    text: 'terse',
  });
  expect(await ask([{ text: 'in one piece', whole: true }])).toMatchObject({
    text: 'in one piece',
    usage: null,
  });
});

test.each([
  ['openai', 401, { error: { message: `Incorrect API key provided: ${key}` } }, 'model-key'],
  [
    'anthropic',
    401,
    { type: 'error', error: { type: 'authentication_error', message: 'invalid x-api-key' } },
    'model-key',
  ],
  [
    'gemini',
    400,
    { error: { code: 400, message: 'API key not valid.', status: 'INVALID_ARGUMENT' } },
    'model-key',
  ],
  [
    'openai',
    404,
    { error: { message: 'The model `scripted` does not exist', code: 'model_not_found' } },
    'model-name',
  ],
  ['openai', 404, { error: 'model "scripted" not found, try pulling it first' }, 'model-name'],
  [
    'anthropic',
    404,
    { type: 'error', error: { type: 'not_found_error', message: 'model: scripted' } },
    'model-name',
  ],
  [
    'openai',
    400,
    { error: { message: 'Invalid content type. image_url is only supported by certain models.' } },
    'model-no-vision',
  ],
  [
    'openai',
    500,
    { error: { message: 'image input is not supported - hint: you may need to provide the mmproj' } },
    'model-no-vision',
  ],
  ['openai', 400, { error: { message: 'Unsupported parameter: temperature' } }, 'model-request'],
  ['openai', 429, { error: { message: 'Quota exceeded', code: 'insufficient_quota' } }, 'model-busy'],
  ['openai', 404, '404 page not found', 'model-address'],
  ['openai', 200, '<html>Sign in to the network</html>', 'model-reply'],
])('%s %i %j is %s, at once and without the key', async (PROVIDER, status, body, code) => {
  const error = await ask([{ status, body }], { PROVIDER }).catch((thrown) => thrown);
  expect(error).toMatchObject({
    code,
    cure: expect.any(String),
    details: { request: expect.stringContaining('Where?') },
  });
  expect(JSON.stringify([error.message, error.details, error.cause])).not.toContain(key);
  expect(endpoint.requests).toHaveLength(1);
});

test('a server that is not running is named', async () => {
  const gone = await startModelEndpoint();
  await gone.close();
  await expect(ask([], { BASE_URL: gone.baseUrl })).rejects.toMatchObject({ code: 'model-unreachable' });
});

test('requests go through the proxy', async () => {
  const tunnels: string[] = [];
  const proxy = createServer().on('connect', (request, client) => {
    tunnels.push(request.url!);
    const server = connect(Number(new URL(endpoint.baseUrl).port), '127.0.0.1', () =>
      client.write('HTTP/1.1 200 OK\r\n\r\n'),
    );
    client
      .on('error', () => server.destroy())
      .pipe(server.on('error', () => client.destroy()))
      .pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const reply = await ask(['proxied'], {
    HTTP_PROXY: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
  });
  proxy.close();
  expect([reply.text, tunnels]).toEqual(['proxied', [new URL(endpoint.baseUrl).host]]);
});

test('requests go through a SOCKS5 proxy', async () => {
  const asked: number[] = [];
  const proxy = createTcpServer((client) =>
    client.once('data', () => {
      client.write(Buffer.from([5, 0]));
      client.once('data', (request) => {
        asked.push(request.readUInt16BE(request.length - 2));
        const server = connect(asked[0]!, '127.0.0.1', () =>
          client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0])),
        );
        client
          .on('error', () => server.destroy())
          .pipe(server.on('error', () => client.destroy()))
          .pipe(client);
      });
    }),
  );
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const reply = await ask(['proxied'], {
    SOCKS_PROXY: `socks5://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
  });
  proxy.close();
  expect([reply.text, asked]).toEqual(['proxied', [Number(new URL(endpoint.baseUrl).port)]]);
});

test('extra fields, headers and reasoning switches reach the request', async () => {
  await ask(
    ['OK'],
    {
      FAMILY: 'qwen3-vl',
      REASONING_ENABLED: 'false',
      EXTRA_BODY_JSON: '{"top_k":1}',
      INIT_CONFIG_JSON: '{"defaultHeaders":{"x-team":"qa"}}',
    },
    { maxOutputTokens: 9 },
  );
  expect(endpoint.requests[0]).toMatchObject({
    headers: { 'x-team': 'qa' },
    body: { enable_thinking: false, top_k: 1, temperature: 0, max_tokens: 9 },
  });
  await ask(['OK'], { NAME: 'gpt-5', REASONING_EFFORT: 'low' }, { maxOutputTokens: 9 });
  expect(endpoint.requests[0]!.body).toMatchObject({ reasoning_effort: 'low', max_completion_tokens: 9 });
  expect(
    Object.keys(endpoint.requests[0]!.body).filter((name) => /^(temperature|max_tokens)$/.test(name)),
  ).toEqual([]);
});

const [on, off] = [{ REASONING_ENABLED: 'true' }, { REASONING_ENABLED: 'false' }];
const both = { REASONING_EFFORT: 'high', REASONING_BUDGET: '4000' };
test.each([
  ['anthropic', 'claude-sonnet-4-20250514', on, { type: 'enabled', budget_tokens: 2048 }],
  ['anthropic', 'claude-sonnet-4-5', on, { type: 'enabled', budget_tokens: 2048 }],
  ['anthropic', 'claude-opus-4-7', on, { type: 'adaptive', display: 'summarized' }],
  ['anthropic', 'claude-sonnet-5', off, { type: 'disabled' }],
  ['anthropic', 'claude-sonnet-4-5', {}, { type: 'disabled' }],
  ['anthropic', 'claude-sonnet-4-5', { REASONING_ENABLED: 'default' }, undefined],
  ['gemini', 'gemini-3.5-flash', {}, { includeThoughts: false, thinkingLevel: 'minimal' }],
  ['gemini', 'gemini-2.0-flash', both, undefined],
  ['gemini', 'gemini-2.5-flash', both, { includeThoughts: true, thinkingBudget: 4000 }],
  ['gemini', 'gemini-2.5-flash', off, { includeThoughts: false, thinkingBudget: 0 }],
  ['gemini', 'gemini-2.5-pro', off, { includeThoughts: false, thinkingBudget: 128 }],
  ['gemini', 'gemini-3.7-flash', {}, { includeThoughts: false, thinkingLevel: 'low' }],
  ['gemini', 'gemini-3-pro', both, { includeThoughts: true, thinkingLevel: 'high' }],
  ['gemini', 'gemini-3-pro', off, { includeThoughts: false, thinkingLevel: 'low' }],
  ['openai', 'glm-4.6v', { ...off, FAMILY: 'custom' }, { type: 'disabled' }],
])('%s %s with %j gets the thinking field that it accepts', async (PROVIDER, NAME, variables, expected) => {
  await ask(['OK'], { PROVIDER, NAME, ...variables });
  const { thinking, generationConfig } = endpoint.requests[0]!.body;
  expect(thinking ?? generationConfig?.thinkingConfig).toEqual(expected);
});

test.each([
  ['https://api.openai.com/v1', 'gpt-5.5', { reasoningEffort: 'none' }],
  ['https://api.openai.com/v1', 'gpt-5-mini', { reasoningEffort: 'minimal' }],
  ['https://api.openai.com/v1', 'gpt-6', { reasoningEffort: 'low' }],
  ['https://api.openai.com/v1', 'gpt-4.1', {}],
  ['https://openrouter.ai/api/v1', 'qwen/qwen3.7-plus', { reasoning: { enabled: false } }],
  ['https://dashscope.aliyuncs.com/compatible-mode/v1', 'qwen3.7-plus', { enable_thinking: false }],
  ['https://ark.cn-beijing.volces.com/api/v3', 'seed-2-0-lite', { thinking: { type: 'disabled' } }],
  ['http://localhost:11434/v1', 'qwen3-vl', { reasoningEffort: 'none' }],
  ['http://127.0.0.1:8080/v1', 'any', { chat_template_kwargs: { enable_thinking: false } }],
])('thinking is off by default at %s for %s', (TAPSCOPE_MODEL_BASE_URL, TAPSCOPE_MODEL_NAME, fields) => {
  const config = requireModel('planner', { ...host, env: { TAPSCOPE_MODEL_BASE_URL, TAPSCOPE_MODEL_NAME } });
  expect(compatibleReasoning(config)).toEqual(fields);
});

test('the setting turns thinking on', async () => {
  await host.settings.update(modelSettings, { thinking: 'on' });
  await ask(['OK'], { FAMILY: 'qwen3' }).finally(() =>
    host.settings.update(modelSettings, { thinking: 'off' }),
  );
  expect(endpoint.requests[0]!.body.enable_thinking).toBe(true);
});

test('parameters follow the family, so an Azure deployment under any name gets no max_tokens', async () => {
  await ask(['OK'], { NAME: 'qa-team-east', FAMILY: 'gpt-5' });
  expect(endpoint.requests[0]!.body).toMatchObject({ max_completion_tokens: 4096 });
  expect(endpoint.requests[0]!.body).not.toHaveProperty('max_tokens');
});

test('each format gets its output cap, its JSON mode and its cache mark', async () => {
  const bodyOf = async (PROVIDER: string, more = {}) => {
    await ask(['{}'], { PROVIDER, FAMILY: 'custom', ...more }, { json: true });
    return endpoint.requests[0]!.body;
  };
  expect(await bodyOf('openai')).toMatchObject({
    max_tokens: 4096,
    response_format: { type: 'json_object' },
  });
  expect(await bodyOf('openai', { RESPONSE_FORMAT: 'none' })).not.toHaveProperty('response_format');
  expect((await bodyOf('gemini')).generationConfig).toMatchObject({
    maxOutputTokens: 4096,
    responseMimeType: 'application/json',
  });
  expect(await bodyOf('anthropic')).toMatchObject({
    max_tokens: 4096,
    system: [{ text: 'Be brief.', cache_control: { type: 'ephemeral' } }],
  });
});

test('a server that refuses JSON mode, or to stop thinking, is asked with the next best', async () => {
  const refusals = [
    "'response_format.type' must be 'json_schema' or 'text'",
    "Unsupported value: 'reasoning_effort' does not support 'none' with this model.",
  ].map((message) => ({ status: 400, body: { error: { message } } }));
  const replies = [...refusals, refusals[1]!, '{}'];
  expect(await ask(replies, { RETRY_COUNT: '0' }, { json: true })).toMatchObject({ text: '{}' });
  expect(endpoint.requests[2]!.body.reasoning_effort).toBe('low');
  expect(Object.keys(endpoint.requests[3]!.body).join()).not.toMatch(/response_format|reasoning/);
  await expect(ask(refusals, {}, { json: true })).rejects.toMatchObject({ code: 'model-request' });
});

test.each(['text', 'reasoning'])(
  'endless %s from a server that ignores the cap is cut (AutoGLM-For-Android 9)',
  async (field) => {
    const reply = await ask([{ [field]: 'again '.repeat(500), unfinished: 'hang' }], {
      MAX_OUTPUT_TOKENS: '50',
    });
    expect(reply.truncated).toBe(true);
    expect(reply.text.length + reply.reasoning.length).toBeLessThan(500);
    await expect.poll(() => endpoint.requests[0]!.aborted).toBe(true);
  },
);

test('a reply that comes only as reasoning is read', async () => {
  expect((await ask([{ reasoning: 'Back it is. {"action": "key"}' }])).text).toBe('{"action": "key"}');
});

test.each([
  [
    'gemini',
    { code: 429, message: 'Quota', status: 'RESOURCE_EXHAUSTED', details: [{ retryDelay: '34s' }] },
    34_000,
  ],
  ['openai', { message: 'Rate limit reached. Please try again in 1m3.5s.' }, 63_500],
  ['openai', { message: 'Please retry after 6 seconds.' }, 6000],
  ['openai', { message: 'Please try again in 250ms.' }, 250],
])(
  'a 429 from %s whose delay is in the body, %j, is waited for, with the reason',
  async (PROVIDER, error, ms) => {
    const stop = new AbortController();
    const onRetry = (...told: unknown[]) => stop.abort(told);
    await expect(
      ask([{ status: 429, body: { error } }], { PROVIDER }, { signal: stop.signal, onRetry }),
    ).rejects.toEqual([expect.stringContaining('is limiting requests'), ms]);
  },
);

test('a request that overflows the context says how to raise it', async () => {
  const body = { error: { message: 'the request exceeds the available context size' } };
  await expect(ask([{ status: 400, body }])).rejects.toMatchObject({
    cure: expect.stringContaining('context'),
  });
});

test("OpenAI's o models get no temperature", async () => {
  await ask(['OK'], { NAME: 'o4-mini', FAMILY: 'custom' });
  expect(endpoint.requests[0]!.body).not.toHaveProperty('temperature');
});

test.each(['anthropic', 'gemini'])('an effort that %s does not have is named', (PROVIDER) =>
  expect(ask(['OK'], { PROVIDER, REASONING_EFFORT: 'none' })).rejects.toThrow('no reasoning effort "none"'),
);

test.each([
  ['openai', 'content_filter'],
  ['openai', 'error'],
  ['anthropic', 'refusal'],
  ['gemini', 'SAFETY'],
])('a reply that %s ends with "%s" is never used', (PROVIDER, finish) =>
  expect(ask([{ text: '{"point": [10, 2', finish }], { PROVIDER })).rejects.toMatchObject({
    code: 'model-refused',
    message: expect.stringContaining(finish),
  }),
);

test('a status that a gateway gives inside the stream is retried like any other', async () => {
  const body = 'data: {"error":{"code":502,"message":"Provider returned error"}}\n\n';
  const relayed = { status: 200, headers: { 'content-type': 'text/event-stream' }, body };
  expect(await ask([relayed, 'whole'])).toMatchObject({ text: 'whole' });
});

/** Turns what an endpoint or the network said into a cause and a cure. */
import { APICallError } from 'ai';
import type { ErrorInfo, ErrorCode } from '@shared/errors';
import { presetAt } from '@shared/settings/models';
import type { ModelConfig } from './config';

export interface Failure extends ErrorInfo {
  retryable: boolean;
  /** What the server asked for, in `Retry-After` or in its message. */
  waitMs?: number;
  /** The server refused a parameter that a request can do without. */
  refused?: 'json-mode' | 'thinking';
}

const aboutKey = /api[ _-]?key|unauthori[sz]ed|authenticat/i;
const aboutPictures = /image|vision|multi-?modal|mmproj|\bvlm\b/i;
const unsupported =
  /not (be )?support|unsupported|only supported|not an? |unknown variant|no endpoints|missing data|not enabled|text[- ]only/i;
const unknownModel = /not[ _]found|not exist|unknown|invalid[ _]model|no such|not a valid|not loaded/i;

const overContext = /context[ _](size|length|window)|n_ctx|prompt is too long/i;
const unitsMs: Record<string, number> = {
  ms: 1,
  mil: 1,
  s: 1000,
  sec: 1000,
  m: 60_000,
  min: 60_000,
  h: 3_600_000,
};

/** Gemini's `"retryDelay": "34s"`, OpenAI's "try again in 1m3.5s" and Azure's "retry after 6 seconds". */
function delayIn(body: string): number {
  const [, span = ''] =
    /(?:retryDelay\W+|(?:retry|try again) (?:in|after) )((?:[\d.]+ ?[a-z]+)+)/i.exec(body) ?? [];
  const parts = [...span.matchAll(/([\d.]+) ?(ms|mil|sec|min|s|m|h)/g)];
  const total = parts.reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (unitsMs[unit] ?? NaN),
    0,
  );
  return parts.length > 0 ? Math.round(total) : NaN;
}

function retryAfter(headers: Record<string, string> = {}, body: string): number | undefined {
  const header = headers['retry-after'] ?? '';
  const inMilliseconds = parseFloat(headers['retry-after-ms'] ?? '');
  const waits = [inMilliseconds, parseFloat(header) * 1000, Date.parse(header) - Date.now(), delayIn(body)];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

function refusedIn(text: string): Failure['refused'] {
  if (/response_?format|response_?mime|json[ _](mode|object)/i.test(text)) return 'json-mode';
  return /think|reasoning|chat_template_kwargs/i.test(text) ? 'thinking' : undefined;
}

function innermost(error: unknown): { message?: string; code?: unknown } {
  const { cause } = Object(error) as { cause?: unknown };
  return cause ? innermost(cause) : typeof error === 'string' ? { message: error } : Object(error);
}

/** Endpoints quote a rejected key in their messages. */
export function maskKeys(text: string, { apiKey, headers }: ModelConfig): string {
  // Local servers take placeholders such as "x", and masking those would ruin the text.
  const keys = [apiKey ?? '', ...Object.values(headers)].filter((key) => key.length >= 8);
  return keys.reduce((masked, key) => masked.replaceAll(key, '•••'), text);
}

export function explainFailure(error: unknown, config: ModelConfig, sentPicture: boolean): Failure {
  if ((Object(error) as { argument?: string }).argument === 'providerOptions') {
    return {
      code: 'model-request',
      message: `The ${config.provider} format has no reasoning effort "${config.reasoning.effort}".`,
      cure: 'Set TAPSCOPE_MODEL_REASONING_EFFORT to low, medium or high.',
      retryable: false,
    };
  }
  const { host } = new URL(config.baseUrl);
  const answered = APICallError.isInstance(error) && (error.statusCode ?? 200) >= 300 ? error : null;
  const inner = innermost(error);
  // Gateways answer 200 before they call the model, and then give its status in an event of the stream.
  const relayed = typeof inner.code === 'number' && inner.code >= 400 && inner.code < 600 ? inner.code : 0;
  const status = answered?.statusCode ?? relayed;
  const body = answered?.responseBody ?? '';
  const words = answered ? (answered.data ? answered.message : body || answered.message) : inner.message;
  const said = maskKeys(words || String(inner.code), config)
    .replace(/\s+/g, ' ')
    .slice(0, 300);
  const text = `${said} ${body.slice(0, 2000)}`;
  const failure = (code: ErrorCode, cause: string, cure: string, retryable = false): Failure => ({
    code,
    message: `${cause} (${status ? `HTTP ${status}: ` : ''}${said}).`,
    cure,
    retryable,
    refused: status === 400 || status === 422 ? refusedIn(text) : undefined,
    waitMs: retryAfter(answered?.responseHeaders, body || String(words)),
  });

  if (status === 401 || ((status === 400 || status === 403) && aboutKey.test(text))) {
    const cause = config.apiKey
      ? `${host} rejected the API key`
      : `${host} needs an API key, and none is set`;
    const cure = 'Enter the key in Settings, under Models, or set TAPSCOPE_MODEL_API_KEY.';
    return failure('model-key', cause, cure);
  }
  if (status !== 429 && overContext.test(text)) {
    const cure =
      presetAt(config.baseUrl)?.raiseContext ?? 'Raise the server’s context, or the shrink in Settings.';
    return failure('model-request', `The request does not fit the context of "${config.name}"`, cure);
  }
  if (status === 400 && text.includes('max_completion_tokens') && text.includes("'max_tokens'")) {
    const cure = 'Set its family to gpt-5 in Settings, under Models, or in TAPSCOPE_MODEL_FAMILY.';
    return failure('model-request', `"${config.name}" takes the parameters of an OpenAI model`, cure);
  }
  if (sentPicture && aboutPictures.test(text) && unsupported.test(text)) {
    const cure = 'Choose a vision model (llama.cpp also needs --mmproj), or run with the policy "tree only".';
    return failure('model-no-vision', `The model "${config.name}" does not take pictures`, cure);
  }
  if ([400, 403, 404, 422].includes(status) && /model/i.test(text) && unknownModel.test(text)) {
    const cure = 'Check the name against the provider’s list. A local server must have the model downloaded.';
    return failure('model-name', `${host} has no model "${config.name}"`, cure);
  }
  if (status === 403) {
    return failure('model-key', `${host} refused access`, 'Check that the API key may use this model.');
  }
  if (status === 404 || status === 405 || (status >= 300 && status < 400)) {
    const cure = 'Check the address, which usually ends in /v1, the wire format and the model’s name.';
    return failure('model-address', `There is no model API at ${config.baseUrl}`, cure);
  }
  if (status === 429) {
    const cure = 'Wait a while, or check the quota of the account.';
    return failure('model-busy', `${host} is limiting requests`, cure, !/insufficient_quota/.test(text));
  }
  if (status >= 500 || status === 408 || (!status && /overloaded/i.test(text))) {
    return failure('model-server', `${host} failed`, 'Try again later, or look at the server’s log.', true);
  }
  if (status) return failure('model-request', `${host} refused the request`, 'Check the model’s settings.');
  if (typeof inner.code === 'string' && /CERT|UNABLE_TO_VERIFY/.test(inner.code)) {
    const cure = 'Behind a company proxy, set TAPSCOPE_CA_FILE to its certificate, in the PEM format.';
    return failure('model-unreachable', `The certificate of ${host} is not trusted`, cure);
  }
  if (typeof inner.code === 'string' && /^(E[A-Z_]+$|UND_ERR)/.test(inner.code)) {
    const route = config.proxy ? ` through the proxy ${new URL(config.proxy).host}` : '';
    const dropped = inner.code === 'ECONNRESET' || inner.code === 'UND_ERR_SOCKET';
    const cause = dropped ? `The connection to ${host}${route} broke` : `Cannot reach ${host}${route}`;
    const cure = 'Check that the server runs, and the address and proxy.';
    return failure('model-unreachable', cause, cure, dropped);
  }
  const cure = 'Check the address and the wire format, and look at the server’s log.';
  return failure('model-reply', `${host} sent no complete reply`, cure);
}

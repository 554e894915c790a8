import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono, type Context } from 'hono';
import { z } from 'zod';
import type { Caller, Services } from '@main/commands/command';
import type { HttpDefaults } from '@main/host/http-commands';
import { toJson } from '@main/support/json';
import type { Image } from '@shared/commands/longshot';
import { phoneScreenshot } from '@shared/commands/phone-tools';
import { describeError, TapscopeError, toErrorInfo, type ErrorInfo, type ErrorCode } from '@shared/errors';
import type { Picture } from '@shared/observation';
import { qualityPresets } from '@shared/video';
import { splitAddress } from '@main/commands/phone-tools/offered';
import { present } from '@main/commands/phone-tools/results';
import { checkAccess } from './access';
import { readBody } from './body';
import { openApiDocument } from './openapi';
import { routes, snapshotQuery, videoQuery } from './routes';
import { streamVideo } from './video';

type Env = { Bindings: HttpBindings };

const statuses: Array<[status: number, codes: ErrorCode[]]> = [
  [400, ['usage', 'out-of-range', 'several-devices', 'no-display']],
  [401, ['bad-token']],
  [403, ['foreign-origin', 'needs-approval', 'declined']],
  [404, ['no-route']],
  [405, ['wrong-method']],
  [409, ['taken-over', 'busy', 'stopped']],
  [413, ['too-large']],
  [500, ['unexpected']],
  [503, ['no-device', 'disconnected', 'offline', 'unauthorised', 'no-permission', 'no-video']],
];

function answer(c: Context<Env>, body: unknown, error: ErrorInfo | null): Response {
  const status = error ? (statuses.find(([, codes]) => codes.includes(error.code))?.[0] ?? 422) : 200;
  if (status === 401) c.header('WWW-Authenticate', 'Bearer');
  if (status === 413) c.header('Connection', 'close');
  const json = toJson(error ? { ...(body as object), ok: false, error } : body);
  return c.body(json, status as 200, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' });
}

/** The arguments of the query and the JSON body together. */
async function argumentsOf(c: Context<Env>): Promise<Record<string, unknown>> {
  const query = Object.entries(c.req.query())
    .filter(([, value]) => value !== '')
    .map(([name, value]): [string, unknown] => [
      name,
      name !== 'device' && /^[\d.]+$/.test(value) ? Number(value) : value,
    ]);
  const text = c.req.method === 'POST' ? await readBody(c.env.incoming) : '';
  try {
    return { ...Object.fromEntries(query), ...z.looseObject({}).parse(JSON.parse(text.trim() || '{}')) };
  } catch (error) {
    const cause = error instanceof z.ZodError ? '' : ` ${describeError(error)}`;
    throw new TapscopeError('usage', `The body is not a JSON object.${cause}`);
  }
}

function parseQuery<Schema extends z.ZodObject>(schema: Schema, args: object): z.output<Schema> {
  const { data, error } = schema.safeParse(args);
  if (error) throw new TapscopeError('usage', z.prettifyError(error));
  return data;
}

export function createApp(
  { table, phones }: Services,
  token: string,
  defaults: HttpDefaults,
  serverId: string,
): Hono<Env> {
  const app = new Hono<Env>({ strict: false }).basePath('/api');

  async function callOf(c: Context<Env>): Promise<{ caller: Caller; args: object }> {
    // A client that has left must not go on touching the phone.
    const left = new AbortController();
    c.env.outgoing.once('close', () => c.env.outgoing.writableFinished || left.abort());
    const { address, args } = splitAddress(await argumentsOf(c));
    const name = c.req.header('X-Tapscope-Session')?.slice(0, 100);
    const session = { id: `${serverId} ${name ?? ''}`, name };
    return {
      args,
      caller: {
        ...defaults,
        ...address,
        session,
        surface: 'http',
        actor: 'outside-agent',
        signal: left.signal,
      },
    };
  }

  async function run(c: Context<Env>, name: string, fixed?: object, audience?: 'api'): Promise<Response> {
    const { caller, args } = await callOf(c);
    const { body, error } = present(await table.callByName(name, { ...args, ...fixed }, caller, audience));
    return answer(c, body, error);
  }

  app.onError((error, c) => answer(c, {}, toErrorInfo(error)));
  app.use(async (c, next) => {
    checkAccess(c.env.incoming, token);
    await next();
  });

  for (const [path, { method = 'post', spec, fixed }] of Object.entries(routes))
    app[method](path, (c) => run(c, spec.name, fixed));
  app.post('/commands/:name', (c) => run(c, c.req.param('name'), {}, 'api'));
  app.get('/openapi.json', (c) =>
    answer(c, openApiDocument(table.specs('api'), new URL(c.req.url).origin), null),
  );
  app.get('/snapshot', async (c) => {
    const { caller, args } = await callOf(c);
    const shot = await table.call(phoneScreenshot, parseQuery(snapshotQuery, args), caller);
    const { image, blank } = shot as { image: Image; blank: Picture['blank'] };
    const headers = {
      'Content-Type': image.mime,
      'Cache-Control': 'no-store',
      ...(blank && { 'X-Blank': blank.cause }),
    };
    return c.body(new Uint8Array(image.bytes), 200, headers);
  });
  app.get('/video', async (c) => {
    const { caller, args } = await callOf(c);
    const quality = { ...qualityPresets.balanced, ...parseQuery(videoQuery, args) };
    await streamVideo(
      await phones.get(caller.device, caller.display),
      quality,
      c.env.outgoing,
      caller.signal,
    );
    return RESPONSE_ALREADY_SENT;
  });

  app.notFound((c) => {
    const path = c.req.path.replace(/\/$/, '');
    const other = app.routes.find((route) => route.path === path);
    if (other) return answer(c, {}, { code: 'wrong-method', message: `${path} takes ${other.method}.` });
    const cure = 'GET /api/openapi.json lists the routes.';
    return answer(c, {}, { code: 'no-route', message: `There is no route ${c.req.path}.`, cure });
  });
  return app;
}

import type { z } from 'zod';
import { version } from '@main/support/installation';
import type { OfferedCommand } from '@shared/commands/api';
import type { CommandSpec } from '@shared/commands/spec';
import { describeCommand, describeCommands } from '@main/commands/phone-tools/offered';
import { routes, snapshotQuery, videoQuery } from './routes';

const json = (schema: object): object => ({ 'application/json': { schema } });
const text = { type: 'string' };

const failure = {
  description:
    '400 a wrong call, 401 no token, 403 a foreign origin or an action that needs approval, 409 somebody else has control, 413 too large, 422 the action or its check failed, 503 no device',
  content: json({
    type: 'object',
    required: ['ok', 'error'],
    properties: {
      ok: { const: false },
      error: {
        type: 'object',
        required: ['code', 'message'],
        properties: { code: text, message: text, cure: text },
      },
    },
  }),
};

function operation(
  method: string,
  { description, schema }: OfferedCommand,
  content = json({ type: 'object' }),
): object {
  const parameters = Object.entries(schema.properties ?? {}).map(([name, each]) => ({
    name,
    in: 'query',
    schema: each,
  }));
  return {
    [method]: {
      summary: description,
      ...(method === 'get'
        ? { parameters }
        : { requestBody: { required: Boolean(schema.required), content: json(schema) } }),
      responses: {
        200: { description: 'The result', content },
        default: { $ref: '#/components/responses/Failure' },
      },
    },
  };
}

function binary(description: string, args: z.ZodObject, mime: string): object {
  return operation('get', describeCommand({ name: '', description, args, risk: 'read', offeredTo: [] }), {
    [mime]: {},
  });
}

export function openApiDocument(offered: CommandSpec[], url: string): object {
  const video =
    'H.264 without end. Each packet: u32 length, u8 flag (1 configuration, 2 keyframe, 0 other), u64 microseconds, Annex B payload; big-endian';
  return {
    openapi: '3.1.0',
    info: { title: 'Tapscope', version },
    servers: [{ url }],
    security: [{ token: [] }],
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: { Failure: failure },
    },
    paths: Object.fromEntries([
      ...Object.entries(routes).map(([path, { method = 'post', spec, summary }]) => [
        `/api${path}`,
        operation(method, describeCommand({ ...spec, description: summary ?? spec.description })),
      ]),
      ['/api/snapshot', binary('One picture of the screen', snapshotQuery, 'image/png')],
      ['/api/video', binary(video, videoQuery, 'application/octet-stream')],
      ...describeCommands(offered).map((command) => [
        `/api/commands/${command.name}`,
        operation('post', command),
      ]),
    ]),
  };
}

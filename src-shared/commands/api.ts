import { z } from 'zod';
import { defaultPort, shotsFields } from '../settings/api';
import { defineTopic } from '../topics';
import { longshotArgs } from './longshot';
import { defineCommand, windowCommand, type Risk } from './spec';

export interface OfferedCommand {
  name: string;
  description: string;
  risk: Risk;
  /** JSON Schema. */
  schema: { properties?: Record<string, object>; required?: string[] };
}

export const describeApi = defineCommand<OfferedCommand[]>()('api.describe', {
  description: 'List the commands that MCP and HTTP offer',
  risk: 'read',
  offeredTo: ['api'],
});

export const screenAfterStep = defineCommand<string>()('api.screen', {
  description: 'Say what changed since this client last saw the screen, and list it',
  risk: 'read',
  offeredTo: ['api'],
});

export const saveShot = defineCommand<object>()('shots.save', {
  description: 'Save a screenshot or a long screenshot in the data folder',
  args: {
    ...longshotArgs,
    mode: z.enum(['single', 'long']).default('single'),
    name: z
      .string()
      .regex(/^[\p{L}\p{N}_][\p{L}\p{N}_. -]{0,99}$/u, 'must be a plain file name')
      .optional(),
  },
  risk: 'input',
});

export const shotSettings = defineCommand<object>()('shots.settings', {
  description: 'Read or change where screenshots are saved, remove old ones, or name their folder',
  args: z.strictObject({ action: z.enum(['get', 'cleanup', 'reveal']), ...shotsFields }).partial().shape,
  risk: 'host',
});

export const serveHttp = defineCommand()('http.serve', {
  description: 'Serve the HTTP API on the loopback interface until stopped',
  args: { port: z.int().min(0).max(65_535).default(defaultPort), token: z.string().min(1) },
  risk: 'host',
  cli: {},
});

/** The server behind the switch in Settings. */
export const httpState = defineTopic<{ url: string | null; problem: string | null }>('http', {
  retained: true,
});

/** Give the bearer token of the HTTP API, or make a new one. */
export const httpToken = windowCommand<{ token: string; fromEnvironment: boolean }>()('http.token', {
  renew: z.boolean().default(false),
});

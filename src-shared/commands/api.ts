import { z } from 'zod';
import { defaultPort, shotsFields } from '../settings/api';
import { defineTopic } from '../topics';
import { longshotArgs } from './longshot';
import type { ToolResult } from './phone-tools';
import { defineCommand, type Risk } from './spec';

export interface OfferedCommand {
  name: string;
  description: string;
  risk: Risk;
  /** JSON Schema. */
  schema: { properties?: Record<string, object>; required?: string[] };
}

export const describeApi = defineCommand<OfferedCommand[]>()({
  name: 'api.describe',
  description: 'List the commands that MCP and HTTP offer',
  args: z.strictObject({}),
  risk: 'read',
  offeredTo: ['api'],
});

export const screenAfterStep = defineCommand<string>()({
  name: 'api.screen',
  description: 'Say what changed since this client last saw the screen, and list it',
  args: z.strictObject({}),
  risk: 'read',
  offeredTo: ['api'],
});

export const saveShot = defineCommand<ToolResult>()({
  name: 'shots.save',
  description: 'Save a screenshot or a long screenshot in the data folder',
  args: longshotArgs.extend({
    mode: z.enum(['single', 'long']).default('single'),
    name: z
      .string()
      .regex(/^[\p{L}\p{N}_][\p{L}\p{N}_. -]{0,99}$/u, 'must be a plain file name')
      .optional(),
  }),
  risk: 'input',
  offeredTo: [],
});

export const shotSettings = defineCommand<ToolResult>()({
  name: 'shots.settings',
  description: 'Read or change where screenshots are saved, remove old ones, or name their folder',
  args: z.strictObject({ action: z.enum(['get', 'cleanup', 'reveal']), ...shotsFields }).partial(),
  risk: 'host',
  offeredTo: [],
});

export const serveHttp = defineCommand()({
  name: 'http.serve',
  description: 'Serve the HTTP API on the loopback interface until stopped',
  args: z.strictObject({ port: z.int().min(0).max(65_535).default(defaultPort), token: z.string().min(1) }),
  risk: 'host',
  offeredTo: ['cli'],
});

/** The server behind the switch in Settings. */
export const httpState = defineTopic<{ url: string | null; problem: string | null }>('http', {
  retained: true,
});

export const httpToken = defineCommand<{ token: string; fromEnvironment: boolean }>()({
  name: 'http.token',
  description: 'Give the bearer token of the HTTP API, or make a new one',
  args: z.strictObject({ renew: z.boolean().default(false) }),
  risk: 'host',
  offeredTo: [],
});

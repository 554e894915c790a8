import { z } from 'zod';
import { variableNamePattern } from '../prompt-secrets';
import { maxTextLength } from './actions';
import { defineCommand } from './spec';

const name = z
  .string()
  .max(100)
  .regex(variableNamePattern, 'A name is letters, digits and _, and begins with a letter');

/** Like a model's key, a saved secret goes one way: the window cannot read it back. */
export const setSecret = defineCommand()({
  name: 'secrets.set',
  description: 'Save or forget a secret that is named as ${NAME}',
  args: z.strictObject({
    name,
    value: z.string().min(1).max(maxTextLength).nullable(),
  }),
  risk: 'host',
  offeredTo: [],
});

export const shareSecret = defineCommand()({
  name: 'secrets.share',
  description: 'Let MCP and HTTP callers have a saved secret or an environment variable typed, as ${NAME}',
  args: z.strictObject({ name, revoke: z.boolean().default(false).describe('Stop sharing it') }),
  risk: 'host',
  offeredTo: ['cli'],
  cli: { positionals: ['name'], text: () => 'Done.' },
});

export const listSecrets = defineCommand<{ names: string[]; shared: string[]; lasting: boolean }>()({
  name: 'secrets.list',
  description: 'List the names of the secrets that can be typed as ${NAME}',
  args: z.strictObject({}),
  risk: 'read',
  offeredTo: ['cli', 'api'],
});

export const openExampleRun = defineCommand<{ runId: string }>()({
  name: 'runs.example',
  description: 'Add the example run to the stored runs, unless it is there',
  args: z.strictObject({}),
  risk: 'host',
  offeredTo: [],
});

import { z } from 'zod';
import { variableNamePattern } from '../prompt-secrets';
import { maxTextLength } from './actions';
import { defineCommand, windowCommand } from './spec';

const name = z
  .string()
  .max(100)
  .regex(variableNamePattern, 'A name is letters, digits and _, and begins with a letter');

/**  Like a model's key, a saved secret goes one way: the window cannot read it back. */
export const setSecret = windowCommand()('secrets.set', {
  name,
  value: z.string().min(1).max(maxTextLength).nullable(),
});

export const shareSecret = defineCommand()('secrets.share', {
  description: 'Let MCP and HTTP callers have a saved secret or an environment variable typed, as ${NAME}',
  args: { name, revoke: z.boolean().default(false).describe('Stop sharing it') },
  risk: 'host',
  cli: { positionals: ['name'], text: () => 'Done.' },
});

export const listSecrets = defineCommand<{ names: string[]; shared: string[]; lasting: boolean }>()(
  'secrets.list',
  {
    description: 'List the names of the secrets that can be typed as ${NAME}',
    risk: 'read',
    offeredTo: ['api'],
    cli: {},
  },
);

/** Add the example run to the stored runs, unless it is there. */
export const openExampleRun = windowCommand<{ runId: string }>()('runs.example');

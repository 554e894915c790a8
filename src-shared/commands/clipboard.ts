import { z } from 'zod';
import { maxTextLength } from './actions';
import { defineCommand } from './spec';

export const readClipboard = defineCommand<{ text: string | null }>()({
  name: 'clipboard.get',
  description: "Read the phone's clipboard",
  args: z.strictObject({}),
  risk: 'read',
  offeredTo: ['cli'],
  cli: { text: ({ text }) => text ?? '' },
});

export const writeClipboard = defineCommand<{ sent: true; verified: boolean | null }>()({
  name: 'clipboard.set',
  description: "Put text on the phone's clipboard",
  args: z.strictObject({ text: z.string().max(maxTextLength).describe('The text') }),
  risk: 'input',
  offeredTo: ['cli'],
  cli: {
    positionals: ['text'],
    text: ({ verified }) => (verified ? 'Set, and read back.' : 'Sent, unverified.'),
  },
});

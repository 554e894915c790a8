import { z } from 'zod';
import { maxTextLength } from './actions';
import { defineCommand } from './spec';

export const readClipboard = defineCommand<{ text: string | null }>()('clipboard.get', {
  description: "Read the phone's clipboard",
  risk: 'read',
  cli: { text: ({ text }) => text ?? '' },
});

export const writeClipboard = defineCommand<{ sent: true; verified: boolean | null }>()('clipboard.set', {
  description: "Put text on the phone's clipboard",
  args: { text: z.string().max(maxTextLength).describe('The text') },
  risk: 'input',
  cli: {
    positionals: ['text'],
    text: ({ verified }) => (verified ? 'Set, and read back.' : 'Sent, unverified.'),
  },
});

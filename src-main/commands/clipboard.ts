import { policyOf } from '@main/steps/caller';
import { readClipboard, writeClipboard } from '@shared/commands/clipboard';
import { TapscopeError } from '@shared/errors';
import { secretMask } from '@shared/prompt-secrets';
import { onPhone, type Command } from './command';

export const clipboardCommands: Command[] = [
  onPhone(readClipboard, async ({ input, secrets }, _, context) => {
    const text = await input.readClipboard();
    return { text: text && policyOf(context).outside && secrets.occurIn(text) ? secretMask : text };
  }),
  onPhone(writeClipboard, async ({ input }, { text }, { events }) => {
    // The text itself may be a password on its way to a field.
    events.emit({ type: 'note', level: 'info', text: `The clipboard is set to ${text.length} characters.` });
    await input.writeClipboard(text);
    // Android acknowledges the request whether or not it worked.
    const now = await input.readClipboard();
    if (now === null || now === text) return { sent: true as const, verified: now === null ? null : true };
    throw new TapscopeError('text-refused', 'The clipboard still holds other text.', {
      cure: 'Unlock the phone and try again.',
    });
  }),
];

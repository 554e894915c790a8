import { z } from 'zod';
import { defineTopic } from '../topics';

import { defineCommand, windowCommand } from './spec';

export const maxPhonesTogether = 12;

/** How one phone keeps up with the one that is driven. */
export interface Following {
  serial: string;
  /** How many moves it has yet to make. */
  pending: number;
  /** The move that it could not make, and why. It gets no touch, text or key until it is back in step. */
  missed: { move: string; reason: string } | null;
}

/** Empty while Drive all is off. */
export const following = defineTopic<Following[]>('following', { retained: true });

export const driveAll = defineCommand()('together.drive', {
  description: 'Repeat on all these phones what a person does on one of them, until it is stopped',
  args: { serials: z.array(z.string().min(1)).min(2).max(maxPhonesTogether) },
  risk: 'input',
});

/** Let a phone that fell behind follow again. */
export const rejoin = windowCommand()('together.rejoin', {
  serial: z.string().min(1),
  catchUp: z.boolean().describe('First make the moves that it missed'),
});

/** The window's terminal. Nothing typed there is guarded or logged, so no other surface is offered it. */
import { z } from 'zod';
import { windowCommand } from './spec';

const id = z.uuid();
const size = z.strictObject({ rows: z.int().min(1).max(1000), cols: z.int().min(1).max(1000) });

/**  Lasts as long as the shell. Its output arrives as the call's progress, which only the caller gets. */
export const openTerminal = windowCommand<{ exitCode: number | null }>()('terminal.open', { id, size });

/** Send keys or a new size to a terminal, or tell how many more characters it has shown. */
export const sendToTerminal = windowCommand()('terminal.send', {
  id,
  keys: z.string().optional(),
  size: size.optional(),
  shown: z.int().optional(),
});

import { z } from 'zod';

export const requestSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('call'),
    id: z.int(),
    name: z.string(),
    args: z.unknown(),
    /** It runs until it is stopped, so a host that leaves does not wait for it. */
    endless: z.boolean().optional(),
    caller: z.object({
      surface: z.enum(['cli', 'mcp', 'http']),
      actor: z.enum(['person', 'flow', 'outside-agent']),
      device: z.string().optional(),
      display: z.int().optional(),
      yes: z.boolean().optional(),
      session: z.object({ id: z.string().min(1), name: z.string().optional() }).optional(),
      cwd: z.string(),
      env: z.record(z.string(), z.string()),
    }),
  }),
  z.object({ type: z.literal('prove'), id: z.int(), challenge: z.string() }),
  z.object({ type: z.literal('cancel'), id: z.int() }),
  /** A console is opening. A host without a window makes way; a console shows itself instead. */
  z.object({ type: z.literal('make-way'), id: z.int(), device: z.string().optional() }),
]);

export type Request = z.infer<typeof requestSchema>;

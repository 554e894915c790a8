import { z } from 'zod';
import { TYPING_ROUTES } from '../devices';
import { PHONE_SOURCES } from '../tree/model';
import { defineSettings } from './section';

export const rememberedDevice = z.object({
  serial: z.string(),
  treeSource: z.enum(PHONE_SOURCES).nullable().default(null),
  typingFailedAt: z.partialRecord(z.enum(TYPING_ROUTES), z.number()).default({}),
  /** A turn by scrcpy that is still to be undone, and the process that made it. */
  turned: z.object({ to: z.int(), pid: z.int() }).nullable().default(null),
});

export const deviceSettings = defineSettings(
  'devices',
  z.object({
    /** The user's own copy of yadb, the last way to take a picture. */
    yadbPath: z.string().default(''),
    /** While a phone is shown or in a run. */
    keepAwake: z.boolean().default(true),
    /** The addresses that the console dials again when it starts. */
    connected: z.array(z.string()).default([]),
    lastShown: z.string().nullable().default(null),
    /** What the person calls each phone, by serial. */
    names: z.record(z.string(), z.string()).default({}),
    known: z.array(rememberedDevice).default([]),
    recentAddresses: z.array(z.string()).default([]),
  }),
);

import { z } from 'zod';
import { defineSettings } from './section';

export const deviceSettings = defineSettings(
  'devices',
  z.object({
    /** The user's own copy of yadb, the last way to take a picture. */
    yadbPath: z.string().default(''),
    recentAddresses: z.array(z.string()).default([]),
  }),
);

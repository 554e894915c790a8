import { z } from 'zod';
import { defineSettings } from './section';

export const runsSettings = defineSettings(
  'runs',
  z.object({
    /** Beyond this, the oldest runs that are not pinned are removed. */
    maxMegabytes: z.int().min(1).max(10_000_000).default(2048),
  }),
);

import { z } from 'zod';
import { defineSettings } from './section';

export const defaultPort = 7420;

export const httpSettings = defineSettings(
  'http',
  z.object({ enabled: z.boolean().default(false), port: z.int().min(0).max(65_535).default(defaultPort) }),
);

export const shotsFields = {
  /** Only a name, because a caller of the API must not choose where on this computer files are written. */
  shotsDir: z
    .string()
    .regex(
      /^[\p{L}\p{N}_][\p{L}\p{N}_ -]{0,99}$/u,
      'must be a plain folder name; it is made under "shots" in the data folder',
    ),
  cleanup: z.strictObject({ maxDays: z.int().min(0).default(30), maxFiles: z.int().min(0).default(500) }),
  apps: z.array(z.string().min(1).max(500)).max(200),
  launchPkg: z.string().max(500),
};

/** What `POST /api/settings` reads and writes. */
export const apiSettings = defineSettings(
  'api',
  z.object({
    shotsDir: shotsFields.shotsDir.default('api'),
    cleanup: shotsFields.cleanup.prefault({}),
    apps: shotsFields.apps.default([]),
    launchPkg: shotsFields.launchPkg.default(''),
  }),
);

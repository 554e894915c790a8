import { z } from 'zod';
import { windowCommand } from './spec';

/** Start a virtual phone that lives as long as the console, and connect to it. */
export const startVirtualPhone = windowCommand<{ serial: string }>()('virtual.start', {
  profile: z.string().default('phone'),
});

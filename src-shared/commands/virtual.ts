import { z } from 'zod';
import { defineCommand } from './spec';

export const startVirtualPhone = defineCommand<{ serial: string }>()({
  name: 'virtual.start',
  description: 'Start a virtual phone that lives as long as the console, and connect to it',
  args: z.strictObject({ profile: z.string().default('phone') }),
  risk: 'host',
  offeredTo: [],
});

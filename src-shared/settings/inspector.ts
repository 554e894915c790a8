import { z } from 'zod';
import { defineSettings } from './section';

export const inspectorSettings = defineSettings(
  'inspector',
  z.object({
    source: z.enum(['dump', 'uiautomator2', 'layout']).default('dump'),
    /** The user has agreed to two APKs on the phone, and to ports open on its network. */
    allowUiAutomator2: z.boolean().default(false),
    releaseAfterSeconds: z.number().min(1).max(3600).default(30),
    /** The `android` program, when it is not on the PATH. */
    androidCli: z.string().default(''),
    selectorFormat: z.enum(['tapscope', 'appium', 'uiselector', 'maestro']).default('tapscope'),
    autoRefresh: z.boolean().default(true),
  }),
);

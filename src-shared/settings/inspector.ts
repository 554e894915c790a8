import { z } from 'zod';
import { APPIUM_LANGUAGES, SELECTOR_FORMATS } from '../tree/locators/formats';
import { PHONE_SOURCES } from '../tree/model';
import { defineSettings } from './section';

export const inspectorSettings = defineSettings(
  'inspector',
  z.object({
    source: z.enum(PHONE_SOURCES).default('live'),
    /** The user has agreed to two APKs on the phone, and to ports open on its network. */
    allowUiAutomator2: z.boolean().default(false),
    releaseAfterSeconds: z.number().min(1).max(3600).default(30),
    /** The `android` program, when it is not on the PATH. */
    androidCli: z.string().default(''),
    selectorFormat: z.enum(SELECTOR_FORMATS).default('tapscope'),
    appiumLanguage: z.enum(APPIUM_LANGUAGES).default('java'),
    autoRefresh: z.boolean().default(true),
  }),
);

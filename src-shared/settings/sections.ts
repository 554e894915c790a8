import { appearanceSettings } from './appearance';
import type { SettingsSection } from './section';

export const settingsSections: SettingsSection[] = [
  // One line for each key of the settings file.
  appearanceSettings,
];

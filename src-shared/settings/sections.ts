import { deviceSettings } from './devices';
import { agentSettings } from './agent';
import { apiSettings, httpSettings } from './api';
import { appearanceSettings } from './appearance';
import { clipboardSettings } from './clipboard';
import { controlSettings, secretSettings } from './control';
import { runsSettings } from './runs';
import { inspectorSettings } from './inspector';
import { modelSettings } from './models';
import type { SettingsSection } from './section';
import { stageSettings } from './stage';

export const settingsSections: SettingsSection[] = [
  // One line for each key of the settings file.
  agentSettings,
  appearanceSettings,
  stageSettings,
  deviceSettings,
  inspectorSettings,
  controlSettings,
  secretSettings,
  clipboardSettings,
  apiSettings,
  httpSettings,
  modelSettings,
  runsSettings,
];

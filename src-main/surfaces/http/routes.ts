import { z } from 'zod';
import { saveShot, shotSettings } from '@shared/commands/api';
import * as tools from '@shared/commands/phone-tools';
import type { CommandSpec } from '@shared/commands/spec';

export interface Route {
  /** POST unless given. */
  method?: 'get';
  spec: CommandSpec;
  /** Arguments that the path itself stands for. */
  fixed?: Record<string, unknown>;
  summary?: string;
}

/** The routes that answer in JSON. `/snapshot` and `/video` answer in bytes. */
export const routes: Record<string, Route> = {
  '/status': { method: 'get', spec: tools.phoneStatus },
  '/session': { spec: tools.phoneStream, summary: 'Start the video session' },
  '/stream': { spec: tools.phoneStream },
  '/close': { spec: tools.phoneStream, fixed: { action: 'stop' }, summary: 'End the video session' },
  '/owner': { spec: tools.phoneTakeover },
  '/takeover': { spec: tools.phoneTakeover },
  '/action': { spec: tools.phoneAction },
  '/open': { spec: tools.phoneOpen },
  '/keyboard': { spec: tools.phoneKeyboard },
  '/inspect': { spec: tools.phoneInspect },
  '/shot': { spec: saveShot },
  '/longshot': { spec: tools.phoneLongshot },
  '/settings': { spec: shotSettings },
  '/skills': { spec: tools.phonePreset },
  '/clipboard': { spec: tools.phoneClipboard },
  '/apps': { spec: tools.phoneApps },
};

export const snapshotQuery = z.strictObject({ scale: z.number().min(0.05).max(1).default(1) });
export const videoQuery = z.strictObject(tools.qualityFields);

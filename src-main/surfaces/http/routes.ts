import { z } from 'zod';
import { saveShot, shotSettings } from '@shared/commands/api';
import * as tools from '@shared/commands/phone-tools';
import type { CommandSpec } from '@shared/commands/spec';

export interface Route {
  method: 'get' | 'post';
  path: string;
  spec: CommandSpec;
  /** Arguments that the path itself stands for. */
  fixed?: Record<string, unknown>;
  summary?: string;
}

const post = (path: string, spec: CommandSpec, more: Partial<Route> = {}): Route => ({
  method: 'post',
  path,
  spec,
  ...more,
});

/** The routes that answer in JSON. `/snapshot` and `/video` answer in bytes. */
export const routes: Route[] = [
  { method: 'get', path: '/status', spec: tools.phoneStatus },
  post('/session', tools.phoneStream, { summary: 'Start the video session' }),
  post('/stream', tools.phoneStream),
  post('/close', tools.phoneStream, { fixed: { action: 'stop' }, summary: 'End the video session' }),
  post('/owner', tools.phoneTakeover),
  post('/takeover', tools.phoneTakeover),
  post('/action', tools.phoneAction),
  post('/open', tools.phoneOpen),
  post('/keyboard', tools.phoneKeyboard),
  post('/inspect', tools.phoneInspect),
  post('/shot', saveShot),
  post('/longshot', tools.phoneLongshot),
  post('/settings', shotSettings),
  post('/skills', tools.phonePreset),
  post('/clipboard', tools.phoneClipboard),
  post('/apps', tools.phoneApps),
];

export const snapshotQuery = z.strictObject({ scale: z.number().min(0.05).max(1).default(1) });
export const videoQuery = z.strictObject(tools.qualityFields);

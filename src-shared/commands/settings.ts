import { z } from 'zod';
import type { ErrorInfo } from '../errors';
import { defineTopic } from '../topics';
import { windowCommand } from './spec';

export interface SettingsState {
  sections: Record<string, unknown>;
  /** What was wrong with the settings file, if anything. */
  problem: ErrorInfo | null;
}

export const settingsState = defineTopic<SettingsState>('settings', { retained: true });

export const updateSettings = windowCommand()('settings.update', {
  section: z.string(),
  patch: z.record(z.string(), z.unknown()),
});

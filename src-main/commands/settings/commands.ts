import { updateSettings } from '@shared/commands/settings';
import { TapscopeError } from '@shared/errors';
import { settingsSections } from '@shared/settings/sections';
import { implement, type Command, type Services } from '../command';

export function createSettingsCommands({ settings }: Services): Command[] {
  return [
    implement(updateSettings, ({ section: name, patch }) => {
      const section = settingsSections.find((candidate) => candidate.name === name);
      if (!section) throw new TapscopeError('usage', `There are no settings named "${name}".`);
      return settings.update(section, patch);
    }),
  ];
}

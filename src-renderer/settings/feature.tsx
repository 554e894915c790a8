import { Palette } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { settingsState } from '@shared/commands/settings';
import { appearanceSettings } from '@shared/settings/appearance';
import { useSettings, useTopic } from '../bridge';
import type { Feature } from '../shell/feature';
import { Section, Segmented, toast, cureInWindow } from '../ui';

const themes = { system: 'As the system', light: 'Light', dark: 'Dark' };

function AppearancePage(): ReactNode {
  const [{ theme }, update] = useSettings(appearanceSettings);
  return (
    <Section title="Theme">
      <div>
        <Segmented
          label="Theme"
          value={theme}
          options={themes}
          onChange={(next) => update({ theme: next })}
        />
      </div>
    </Section>
  );
}

function SettingsEffects(): ReactNode {
  const [{ theme }] = useSettings(appearanceSettings);
  const problem = useTopic(settingsState)?.problem;
  const warning = problem && `${problem.message} ${cureInWindow(problem)}`;
  useEffect(() => {
    document.documentElement.style.colorScheme = theme === 'system' ? '' : theme;
  }, [theme]);
  useEffect(() => {
    if (warning) toast(warning, 'warning');
  }, [warning]);
  return null;
}

export const feature: Feature = {
  order: 90,
  settings: {
    id: 'appearance',
    title: 'Appearance',
    icon: Palette,
    entries: { Theme: 'dark light night mode colours colors window' },
    Page: AppearancePage,
  },
  Root: SettingsEffects,
};

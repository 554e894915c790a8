import type { ReactNode } from 'react';
import { listInstalledApps } from '@shared/commands/apps';
import { readAppSettings, setAppLanguage, setAppPermissions } from '@shared/commands/controls';
import { call } from '../bridge';
import { Section, Select, Toggle } from '../ui';
import { Answer } from './ReadingParts';
import { changePhone, showTool, useTools } from './store';
import { useReading } from './use-reading';
import { ValueField } from './ValueField';

const languages = ['default', 'en-US', 'de', 'es', 'fr', 'ar', 'ja', 'zh-Hans-CN', 'en-XA', 'ar-XB'];

function SettingsOf({ app }: { app: string }): ReactNode {
  const changes = useTools((tools) => tools.changes);
  const reading = useReading(app, (options) => call(readAppSettings, { package: app }, options), changes);
  const allow = (name: string, on: boolean): void =>
    changePhone(() =>
      call(setAppPermissions, { package: app, permissions: { [name]: on ? 'allow' : 'deny' } }),
    );
  return (
    <Answer reading={reading}>
      {({ language, permissions }) => (
        <div className="tools-controls">
          <ValueField
            label="Language"
            value={language}
            problem={language === null ? 'It needs Android 13.' : undefined}
            suggestions={languages}
            onChange={(to) => changePhone(() => call(setAppLanguage, { package: app, language: to }))}
          />
          {permissions.map(({ name, granted, fixed }) => (
            <Toggle
              key={name}
              label={name.replace(
                /^android\.permission\.(.)(.*)/,
                (_, first: string, rest: string) => first + rest.toLowerCase().replaceAll('_', ' '),
              )}
              hint={fixed ? 'The system decides it.' : undefined}
              checked={granted}
              disabled={fixed}
              onChange={(on) => allow(name, on)}
            />
          ))}
        </div>
      )}
    </Answer>
  );
}

export function AppSettings(): ReactNode {
  const chosen = useTools((tools) => tools.package);
  const apps = useReading('apps', (options) => call(listInstalledApps, {}, options)).value?.apps ?? [];
  const choices = new Map([
    ['', 'Choose an app'],
    [chosen, chosen || 'Choose an app'],
  ]);
  for (const app of apps) choices.set(app.package, app.label ?? app.package);
  return (
    <Section
      title="An app's language and permissions"
      actions={
        <Select
          label="App"
          value={chosen}
          options={[...choices].map(([value, label]) => ({ value, label }))}
          onChange={(name) => showTool('controls', { package: name })}
        />
      }
    >
      {chosen && <SettingsOf app={chosen} />}
    </Section>
  );
}

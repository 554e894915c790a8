import './settings.css';
import { useCallback, type ReactNode } from 'react';
import { settingsState } from '@shared/commands/settings';
import { useTopic } from '../bridge';
import { useFeatures } from '../shell/feature';
import { Contained } from '../shell/Slot';
import { closeDialog, openSettings } from '../shell/workspace';
import { Dialog, ErrorNotice, ListRow } from '../ui';
import { goToSetting } from './go-to-setting';

export function SettingsDialog({ page, setting }: { page?: string; setting?: string }): ReactNode {
  const pages = useFeatures().flatMap(({ settings }) => settings ?? []);
  const current = pages.find(({ id }) => id === page) ?? pages[0];
  const problem = useTopic(settingsState)?.problem;
  const showSetting = useCallback(
    (area: HTMLElement | null) => (area && setting ? goToSetting(area, setting) : undefined),
    [setting],
  );
  return (
    <Dialog title="Settings" onClose={closeDialog} className="settings">
      <nav className="stack" aria-label="Settings pages">
        {pages.map(({ id, title, icon: Icon }) => (
          <ListRow key={id} aria-current={id === current?.id} onClick={() => openSettings(id)}>
            <Icon size={14} aria-hidden />
            {title}
          </ListRow>
        ))}
      </nav>
      <div className="scroll settings-page" key={current?.id} ref={showSetting}>
        <ErrorNotice error={problem} />
        <Contained>{current && <current.Page />}</Contained>
      </div>
    </Dialog>
  );
}

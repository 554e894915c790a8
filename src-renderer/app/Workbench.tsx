import './app.css';
import { useEffect, useMemo, type ReactNode } from 'react';
import { desktopNotice } from '@shared/commands/desktop';
import { onDrop, subscribe } from '../bridge';
import { SettingsDialog } from '../settings/SettingsDialog';
import { attempt, Menu, toast, Toasts } from '../ui';
import { FeaturesContext, type Feature } from '../shell/feature';
import { Footer } from './Footer';
import { Palette } from './Palette';
import { Panes } from './Panes';
import { ShortcutList } from './ShortcutList';
import { useActionBindings } from '../shell/shortcuts';
import { Slot } from '../shell/Slot';
import { TitleBar } from './TitleBar';
import { settingsActions, windowActions } from './window-actions';
import { useWorkspace } from '../shell/workspace';

async function offerFiles(
  features: Feature[],
  files: File[],
  { x, y }: { x: number; y: number },
): Promise<void> {
  const onPhone = document.elementFromPoint(x, y)?.closest('.stage-picture[data-stored=false]');
  if (onPhone && features.some((feature) => feature.dropOnPhone?.(files))) return;
  for (const feature of features) if (await feature.drop?.(files)) return;
  toast(
    'Tapscope cannot open that. Drop an APK, a snapshot, a picture with its tree, a run, a flow, a logcat, a Perfetto trace, or a report or log from Midscene, Appium or Maestro. To copy a file to the phone, drop it on the phone’s picture.',
    'warning',
  );
}

export function Workbench({ features: unordered }: { features: Feature[] }): ReactNode {
  const features = useMemo(() => unordered.toSorted((a, b) => a.order - b.order), [unordered]);
  const actions = useMemo(() => windowActions(features), [features]);
  const { dialog, presentation } = useWorkspace();
  useActionBindings(actions);
  useEffect(() => onDrop((files, at) => attempt(() => offerFiles(features, files, at))), [features]);
  useEffect(() => subscribe(desktopNotice, (text) => toast(text, 'warning')), []);

  return (
    <FeaturesContext value={features}>
      {presentation ? (
        <>
          <Slot name="Presentation" />
          <section className="stack messages presenting" aria-label="Notices">
            <Toasts presented />
          </section>
        </>
      ) : (
        <>
          <TitleBar />
          <Panes />
          <Footer />
        </>
      )}
      <Slot name="Root" />
      {dialog?.name === 'settings' && <SettingsDialog page={dialog.page} setting={dialog.setting} />}
      {dialog?.name === 'palette' && <Palette actions={[...actions, ...settingsActions(features)]} />}
      {dialog?.name === 'shortcuts' && <ShortcutList actions={actions} />}
      <Menu />
    </FeaturesContext>
  );
}

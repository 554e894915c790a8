import './shell.css';
import { Minimize2 } from 'lucide-react';
import { useEffect, useMemo, type ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { desktopNotice } from '@shared/commands/desktop';
import { subscribe } from '../bridge';
import { SettingsDialog } from '../settings/SettingsDialog';
import { Stage } from '../stage/Stage';
import { IconButton, toast, Toasts } from '../ui';
import { FeaturesContext, type Feature } from './feature';
import { Palette } from './Palette';
import { ShortcutList } from './ShortcutList';
import { useActionBindings } from './shortcuts';
import { Contained, Slot } from './Slot';
import { Tabs } from './Tabs';
import { TitleBar } from './TitleBar';
import { windowActions } from './window-actions';
import { useWorkspace } from './workspace';

function useDroppedFiles(features: Feature[]): void {
  useEffect(() => {
    const allow = (event: DragEvent): void => event.preventDefault();
    const drop = (event: DragEvent): void => {
      const files = [...(event.dataTransfer?.files ?? [])];
      if (files.length === 0 || event.defaultPrevented) return;
      event.preventDefault();
      if (!features.some((feature) => feature.drop?.(files))) {
        toast('Drop an APK, a snapshot, a picture with its XML, a run, a flow, a log or a trace.', 'warning');
      }
    };
    window.addEventListener('dragover', allow);
    window.addEventListener('drop', drop);
    return () => {
      window.removeEventListener('dragover', allow);
      window.removeEventListener('drop', drop);
    };
  }, [features]);
}

function Panes(): ReactNode {
  const columns = useDefaultLayout({ id: 'columns-1', storage: localStorage });
  const rows = useDefaultLayout({ id: 'rows-1', storage: localStorage });
  return (
    <Group className="panes" {...columns}>
      <Panel id="devices" defaultSize={216} minSize={170} maxSize={400} collapsible>
        <nav className="card" aria-label="Devices">
          <Slot name="Sidebar" />
        </nav>
      </Panel>
      <Separator aria-label="Resize the device list" />
      <Panel id="stage" minSize={340}>
        <Contained>
          <Stage />
        </Contained>
      </Panel>
      <Separator aria-label="Resize the side panes" />
      <Panel id="side" defaultSize="41%" minSize={380}>
        <Group orientation="vertical" {...rows}>
          <Panel id="tabs" minSize={140}>
            <div className="card">
              <Tabs />
            </div>
          </Panel>
          <Separator aria-label="Resize the agent pane" />
          <Panel id="dock" defaultSize="36%" minSize={150}>
            <div className="card">
              <Slot name="Dock" />
            </div>
          </Panel>
        </Group>
      </Panel>
    </Group>
  );
}

function Presented(): ReactNode {
  return (
    <div className="presented">
      <Stage presented />
      <aside aria-label="Captions">
        <Slot name="Caption" />
      </aside>
      <IconButton
        icon={Minimize2}
        label="Leave presentation mode"
        onClick={() => useWorkspace.setState({ presentation: false })}
      />
    </div>
  );
}

export function Workbench({ features: unordered }: { features: Feature[] }): ReactNode {
  const features = useMemo(() => unordered.toSorted((a, b) => a.order - b.order), [unordered]);
  const actions = useMemo(() => windowActions(features), [features]);
  const dialog = useWorkspace((workspace) => workspace.dialog);
  const presentation = useWorkspace((workspace) => workspace.presentation);
  useActionBindings(actions);
  useDroppedFiles(features);
  useEffect(() => subscribe(desktopNotice, (text) => toast(text, 'warning')), []);

  return (
    <FeaturesContext value={features}>
      {presentation ? (
        <Presented />
      ) : (
        <>
          <TitleBar />
          <Panes />
          <footer className="footer-bar">
            <Slot name="Footer" />
          </footer>
        </>
      )}
      <Slot name="Root" />
      {dialog?.name === 'settings' && <SettingsDialog page={dialog.page} />}
      {dialog?.name === 'palette' && <Palette actions={actions} />}
      {dialog?.name === 'shortcuts' && <ShortcutList actions={actions} />}
      <Toasts />
    </FeaturesContext>
  );
}

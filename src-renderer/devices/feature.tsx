import { Smartphone } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { followDevices, listDevices, selectDevice } from '@shared/commands/devices';
import { deviceSettings } from '@shared/settings/devices';
import { call, pickOpen, useSettings } from '../bridge';
import type { Feature } from '../shell/feature';
import { showDevice, useWorkspace } from '../shell/workspace';
import { attempt, Button, Field, Section } from '../ui';
import { CheckDialog } from './CheckDialog';
import { ConnectDialog } from './ConnectDialog';
import { DevicesPane } from './DevicesPane';
import { showDeviceDialog, useDeviceDialog } from './store';

function Root(): ReactNode {
  const { open } = useDeviceDialog();
  const serial = useWorkspace((workspace) => workspace.device);
  const displayId = useWorkspace((workspace) => workspace.display);
  useEffect(() => attempt(() => call(followDevices, {})), []);
  useEffect(() => attempt(() => call(selectDevice, { serial, displayId })), [serial, displayId]);
  if (open === 'check') return <CheckDialog />;
  return open && <ConnectDialog way={open} />;
}

function SettingsPage(): ReactNode {
  const [{ yadbPath }, update] = useSettings(deviceSettings);
  const choose = async (): Promise<void> => {
    const [path] = await pickOpen({ title: 'Choose your copy of yadb' });
    if (path) await update({ yadbPath: path });
  };
  return (
    <Section title="Screenshots">
      <Field
        label="yadb"
        hint="Tried for a screenshot when the video and screencap both fail. It is not part of Tapscope, and is removed from the phone after each use."
      >
        <input readOnly className="mono" value={yadbPath} placeholder="Not used" />
      </Field>
      <div className="row">
        <Button onClick={() => attempt(choose)}>Choose a file</Button>
        <Button disabled={!yadbPath} onClick={() => attempt(() => update({ yadbPath: '' }))}>
          Stop using it
        </Button>
      </div>
    </Section>
  );
}

async function showNextDevice(): Promise<void> {
  const ready = (await call(listDevices, {})).devices.filter(({ state }) => state === 'ready');
  const { device } = useWorkspace.getState();
  const next = ready[(ready.findIndex(({ serial }) => serial === device) + 1) % ready.length];
  if (next && next.serial !== device) showDevice(next.serial);
}

export const feature: Feature = {
  order: 5,
  Sidebar: DevicesPane,
  Root,
  settings: { id: 'devices', title: 'Devices', icon: Smartphone, Page: SettingsPage },
  actions: [
    { id: 'devices.next', title: 'Next device', menu: 'Device', shortcut: 'Mod+D', run: showNextDevice },
    {
      id: 'devices.connect',
      title: 'Connect by address',
      menu: 'Device',
      run: () => showDeviceDialog('connect'),
    },
    { id: 'devices.pair', title: 'Pair by code', menu: 'Device', run: () => showDeviceDialog('pair') },
    { id: 'devices.check', title: 'Check device', menu: 'Device', run: () => showDeviceDialog('check') },
  ],
};

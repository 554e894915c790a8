import { Smartphone } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import {
  followDevices,
  listDevices,
  releaseUiAutomation,
  selectDevice,
  wakeDevice,
} from '@shared/commands/devices';
import { deviceSettings } from '@shared/settings/devices';
import { call, useSettings } from '../bridge';
import { SlowTreeNotice } from '../inspector/sources';
import type { Feature } from '../shell/feature';
import { showDevice, useWorkspace } from '../shell/workspace';
import { attempt, Section, Toggle } from '../ui';
import { CheckDialog } from './CheckDialog';
import { ConnectDialog } from './ConnectDialog';
import { DevicePicker, toggleDeviceList } from './DevicePicker';
import { LockNotice } from './LockNotice';
import { showDeviceDialog, useDeviceDialog } from './store';

async function resume(): Promise<void> {
  const { lastShown } = await call(followDevices, {});
  if (lastShown && useWorkspace.getState().device === null) showDevice(lastShown);
}

function Root(): ReactNode {
  const { open } = useDeviceDialog();
  const { device: serial, display: displayId } = useWorkspace();
  useEffect(() => attempt(resume), []);
  useEffect(() => attempt(() => call(selectDevice, { serial, displayId })), [serial, displayId]);
  if (open === 'check') return <CheckDialog />;
  return open && <ConnectDialog way={open} />;
}

function SettingsPage(): ReactNode {
  const [{ keepAwake }, update] = useSettings(deviceSettings);
  return (
    <Section title="Screen">
      <Toggle
        label="Keep the phone awake"
        hint="While it is shown or in a run. Its own setting is put back afterwards."
        checked={keepAwake}
        onChange={(on) => update({ keepAwake: on })}
      />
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
  TitleStart: DevicePicker,
  Notices: [LockNotice, SlowTreeNotice],
  Root,
  settings: {
    id: 'devices',
    title: 'Devices',
    entries: { 'Keep the phone awake': 'stay on sleep lock screen timeout' },
    icon: Smartphone,
    Page: SettingsPage,
  },
  actions: [
    {
      title: 'Choose a phone',
      keywords: 'devices list picker rename disconnect display',
      menu: 'Device',
      shortcut: 'Mod+Shift+D',
      run: () => toggleDeviceList(),
    },
    {
      title: 'Leave the screen’s elements to other tools',
      keywords: 'release uiautomation appium maestro test talkback already registered dump',
      menu: 'Device',
      run: () => call(releaseUiAutomation, { released: true }),
    },
    {
      title: 'Next device',
      keywords: 'switch phone',
      menu: 'Device',
      shortcut: 'Mod+D',
      run: showNextDevice,
    },
    {
      title: 'Connect by address',
      keywords: 'wifi wi-fi wireless tcp ip network adb emulator',
      menu: 'Device',
      run: () => showDeviceDialog('connect'),
    },
    {
      title: 'Pair by code',
      keywords: 'wifi wi-fi wireless debugging',
      menu: 'Device',
      run: () => showDeviceDialog('pair'),
    },
    {
      title: 'Check device',
      keywords: 'doctor self-test diagnose troubleshoot',
      menu: 'Device',
      run: () => showDeviceDialog('check'),
    },
    {
      title: 'Wake the phone',
      keywords: 'unlock lock screen sleep',
      menu: 'Device',
      run: () => call(wakeDevice, {}),
    },
  ],
};

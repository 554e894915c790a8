import { useEffect } from 'react';
import { requestedDevice } from '@shared/commands/desktop';
import { settingsState } from '@shared/commands/settings';
import { KEY } from '@shared/keys';
import { stageSettings } from '@shared/settings/stage';
import { subscribe, useSettings, useTopic } from '../bridge';
import type { Action, Feature } from '../shell/feature';
import { showDevice, useWorkspace } from '../shell/workspace';
import { copyScreenshot, rotate, saveScreenshot } from './device-actions';
import { playLive } from './live';
import { chooseMode, toggleGrid } from './Stage';
import { setZoom, unfreeze } from './store';
import { pressKey } from './touches';
import { showVirtualPhone } from './Welcome';

function LiveVideo(): null {
  const device = useWorkspace((workspace) => workspace.device);
  const display = useWorkspace((workspace) => workspace.display);
  const [{ quality }] = useSettings(stageSettings);
  const settingsKnown = useTopic(settingsState) !== undefined;
  useEffect(() => subscribe(requestedDevice, (request) => showDevice(request.device, request.display)), []);
  useEffect(
    () => (device && settingsKnown ? playLive(device, display, quality) : undefined),
    [device, display, quality, settingsKnown],
  );
  useEffect(
    () =>
      useWorkspace.subscribe((now, before) => {
        if (now.device === before.device || now.device === null) return;
        unfreeze();
        setZoom(1);
      }),
    [],
  );
  return null;
}

function keyAction(title: string, keyCode: number, shortcut?: string): Action {
  return { id: `key.${keyCode}`, title, menu: 'Device', shortcut, run: () => pressKey(keyCode) };
}

export const feature: Feature = {
  order: 0,
  Root: LiveVideo,
  actions: [
    { id: 'stage.drive', title: 'Drive', menu: 'View', shortcut: 'Mod+1', run: () => chooseMode('drive') },
    {
      id: 'stage.inspect',
      title: 'Inspect',
      menu: 'View',
      shortcut: 'Mod+2',
      run: () => chooseMode('inspect'),
    },
    {
      id: 'stage.measure',
      title: 'Measure',
      menu: 'View',
      shortcut: 'Mod+3',
      run: () => chooseMode('measure'),
    },
    { id: 'stage.grid', title: 'All devices', menu: 'View', shortcut: 'Mod+G', run: toggleGrid },
    keyAction('Back', KEY.BACK, 'Mod+B'),
    keyAction('Home', KEY.HOME, 'Mod+H'),
    keyAction('Recents', KEY.APP_SWITCH, 'Mod+E'),
    keyAction('Power', KEY.POWER),
    keyAction('Volume up', KEY.VOLUME_UP),
    keyAction('Volume down', KEY.VOLUME_DOWN),
    { id: 'stage.rotate', title: 'Rotate', menu: 'Device', shortcut: 'Mod+R', run: rotate },
    {
      id: 'stage.save',
      title: 'Save a screenshot',
      menu: 'File',
      shortcut: 'Mod+Shift+S',
      run: saveScreenshot,
    },
    {
      id: 'stage.copy',
      title: 'Copy a screenshot',
      menu: 'File',
      shortcut: 'Mod+Shift+C',
      run: copyScreenshot,
    },
    { id: 'stage.virtual', title: 'Start a virtual phone', menu: 'Device', run: () => showVirtualPhone() },
  ],
};

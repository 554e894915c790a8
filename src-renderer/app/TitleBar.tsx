import { Keyboard, PanelLeft, Presentation, Search, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { deviceList, isVirtual } from '@shared/devices';
import logo from '../../resources/icon.svg';
import { useTopic } from '../bridge';
import { Badge, IconButton } from '../ui';
import { formatShortcut } from '../shell/shortcuts';
import {
  isDeviceListShown,
  openDialog,
  openSettings,
  setPresenting,
  toggleDevices,
  useWorkspace,
} from '../shell/workspace';

/** Stands in for the device list while that is out of sight. */
function StagedDevice(): ReactNode {
  const serial = useWorkspace((workspace) => workspace.device);
  const device = useTopic(deviceList)?.devices.find((each) => each.serial === serial);
  if (!device) return 'Tapscope';
  return (
    <>
      <span className="truncate" title={device.serial}>
        {device.model ?? device.serial}
      </span>
      {isVirtual(device) && <Badge tone="accent">Virtual</Badge>}
    </>
  );
}

export function TitleBar(): ReactNode {
  const listShown = useWorkspace(isDeviceListShown);
  return (
    <header className="title-bar">
      <h1>
        <img src={logo} alt="" />
        {listShown ? 'Tapscope' : <StagedDevice />}
      </h1>
      <IconButton
        icon={PanelLeft}
        label={listShown ? 'Fold the device list' : 'Show the device list'}
        onClick={toggleDevices}
      />
      <button type="button" className="title-search" onClick={() => openDialog('palette')}>
        <Search size={13} aria-hidden />
        <span className="grow">Search commands</span>
        <kbd>{formatShortcut('Mod+K')}</kbd>
      </button>
      <div className="title-messages" />
      <div className="row">
        <IconButton icon={Presentation} label="Presentation mode" onClick={() => setPresenting(true)} />
        <IconButton icon={Keyboard} label="Shortcuts" onClick={() => openDialog('shortcuts')} />
        <IconButton icon={Settings} label="Settings" onClick={() => openSettings()} />
      </div>
    </header>
  );
}

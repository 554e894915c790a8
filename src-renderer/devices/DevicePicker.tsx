import './devices.css';
import { ChevronDown, LayoutGrid, Plus, Smartphone, Stethoscope } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { deviceList, isVirtual } from '@shared/devices';
import { useTopic } from '../bridge';
import { useDevices, useShownDevice } from '../shell/devices';
import { useWorkspace } from '../shell/workspace';
import { showSideBySide } from '../stage/Stage';
import { showVirtualPhone } from '../stage/Welcome';
import { Badge, Button, Spinner } from '../ui';
import { DeviceRow, stateNames, useFacts } from './DeviceRow';
import { showDeviceDialog } from './store';

const listId = 'device-list';

export function toggleDeviceList(open?: boolean): void {
  document.getElementById(listId)?.togglePopover(open);
}

function DeviceList(): ReactNode {
  const server = useTopic(deviceList)?.server;
  const devices = useDevices();
  const shown = useWorkspace((workspace) => workspace.device);
  const closing = (act: () => unknown) => (): unknown => {
    toggleDeviceList(false);
    return act();
  };
  return (
    <>
      {!server && <Spinner label="Looking for phones" />}
      {server && devices.length === 0 && (
        <p className="muted">None yet. Plug in a phone with USB debugging on, and it appears here.</p>
      )}
      <ul>
        {devices.map((device) => (
          <DeviceRow key={device.serial} device={device} onChosen={() => toggleDeviceList(false)} />
        ))}
      </ul>
      <hr />
      <div className="devices-actions">
        <Button variant="quiet" icon={Plus} run={closing(() => showDeviceDialog('connect'))}>
          Connect or pair
        </Button>
        {!devices.some((each) => isVirtual(each) && each.state === 'ready') && (
          <Button variant="quiet" icon={Smartphone} run={closing(showVirtualPhone)}>
            Add a virtual phone
          </Button>
        )}
        <Button
          variant="quiet"
          icon={LayoutGrid}
          disabled={devices.length === 0}
          run={closing(() => showSideBySide())}
        >
          Side by side
        </Button>
        <Button
          variant="quiet"
          icon={Stethoscope}
          disabled={!shown}
          run={closing(() => showDeviceDialog('check'))}
        >
          Check device
        </Button>
      </div>
      {server && (
        <p className="hint" title={server.address}>
          {server.running ? 'Using the running adb server' : 'No adb server: direct USB and TCP'}
        </p>
      )}
    </>
  );
}

/** Names the phone that is shown, and opens the list of all. */
export function DevicePicker(): ReactNode {
  const serial = useWorkspace((workspace) => workspace.device);
  const device = useShownDevice();
  const ready = useDevices().filter(({ state }) => state === 'ready').length;
  const facts = useFacts(device);
  const [open, setOpen] = useState(false);
  const state = device?.state ?? (serial === null ? undefined : 'offline');
  return (
    <>
      <button
        type="button"
        className="row title-field devices-picker"
        data-state={state}
        data-testid="device-picker"
        popoverTarget={listId}
      >
        <span className="devices-dot" aria-hidden />
        <strong className="truncate semibold">
          {device?.name ?? serial ?? (ready > 0 ? 'Choose a phone' : 'No phone')}
        </strong>
        {device && isVirtual(device) && <Badge tone="accent">Virtual</Badge>}
        {state === 'ready' && <span className="muted truncate title-optional">{facts}</span>}
        {state && state !== 'ready' && <Badge tone="warning">{stateNames[state]}</Badge>}
        {!state && ready > 0 && <Badge tone="success">{ready} ready</Badge>}
        <ChevronDown size={14} className="muted" aria-hidden />
      </button>
      <nav
        id={listId}
        className="floating devices"
        popover="auto"
        aria-label="Devices"
        onToggle={({ newState }) => setOpen(newState === 'open')}
      >
        {open && <DeviceList />}
      </nav>
    </>
  );
}

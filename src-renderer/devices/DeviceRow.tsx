import { Pencil, Unplug } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import {
  readDeviceFacts,
  disconnectDevice,
  listDisplays,
  releaseUiAutomation,
} from '@shared/commands/devices';
import {
  type DeviceInfo,
  type DeviceState,
  type DisplayInfo,
  isVirtual,
  type Transport,
} from '@shared/devices';
import { formatSize } from '@shared/geometry/sizes';
import type { DisplayGeometry } from '@shared/geometry/spaces';
import { deviceSettings } from '@shared/settings/devices';
import { call, useSettings } from '../bridge';
import { useTreeAccess } from '../inspector/sources';
import { type NamedDevice } from '../shell/devices';
import { showDevice, useWorkspace } from '../shell/workspace';
import { useStage } from '../stage/store';
import { RecordingBadge } from '../tools/Recording';
import {
  Badge,
  cureInWindow,
  IconButton,
  Input,
  joinFacts,
  ListRow,
  Select,
  Toggle,
  useAnswer,
  useReturns,
} from '../ui';

export const stateNames: Record<DeviceState, string> = {
  ready: 'Ready',
  connecting: 'Connecting',
  unauthorised: 'Not allowed yet',
  offline: 'Offline',
  busy: 'Busy',
  'no-permission': 'No permission',
};
const transportNames: Record<Transport, string> = { server: 'adb server', usb: 'USB', tcp: 'TCP' };

function DisplayPicker({ serial }: { serial: string }): ReactNode {
  const display = useWorkspace((workspace) => workspace.display);
  const [displays, setDisplays] = useState<DisplayInfo[]>([]);
  // Nothing announces a new display, so the list is read again whenever the window gets the focus back.
  useAnswer(serial, (signal) => call(listDisplays, {}, { device: serial, signal }).then(setDisplays), [
    useReturns(),
  ]);

  const options = displays.map(({ id, name, size, on }) => ({
    value: id,
    label: `${id} · ${name} · ${on ? formatSize(size) : 'off'}`,
  }));
  if (options.length > 0 && !displays.some(({ id }) => id === display))
    options.push({ value: display, label: `${display} · gone` });
  if (options.length < 2) return null;
  return (
    <Select label="Display" value={display} options={options} onChange={(id) => showDevice(serial, id)} />
  );
}

/** Such as "1080×2400 · Android 14". Empty until the phone has told. */
export function useFacts(device: DeviceInfo | undefined, geometry?: DisplayGeometry): string {
  const serial = device?.state === 'ready' ? device.serial : null;
  const size = useStage(({ liveGeometry }) => {
    const shown = geometry ?? liveGeometry;
    return shown && formatSize(shown.input);
  });
  // A phone that does not answer has its state beside its name.
  const { value } = useAnswer(
    serial,
    (signal) => (serial === null ? null : call(readDeviceFacts, { serial }, { signal })),
    [size],
  );
  const { screen, android } = value ?? {};
  return joinFacts([screen && formatSize(screen), android && `Android ${android}`]);
}

function ReleaseSwitch(): ReactNode {
  const access = useTreeAccess();
  return (
    <Toggle
      label="Let Tapscope read the screen’s elements"
      hint="Android allows one reader at a time. Switch this off while your own tests run."
      checked={!access?.released}
      onChange={(on) => call(releaseUiAutomation, { released: !on })}
    />
  );
}

/** An empty name brings the model's back. */
function NameField({ device, onDone }: { device: NamedDevice; onDone: () => void }): ReactNode {
  const [{ names }, update] = useSettings(deviceSettings);
  const save = (typed: string): Promise<void> => {
    const { [device.serial]: _old, ...others } = names;
    onDone();
    return update({ names: typed ? { ...others, [device.serial]: typed } : others });
  };
  return (
    <Input
      ref={selectAll}
      className="grow"
      aria-label="Name of the phone"
      maxLength={60}
      defaultValue={device.name}
      placeholder={device.model ?? device.serial}
      onDone={(text) => save(text.trim())}
      onKeyDown={(event) => {
        if (event.key === 'Escape') event.currentTarget.value = names[device.serial] ?? '';
        else if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
        event.preventDefault();
        event.currentTarget.blur();
      }}
    />
  );
}

function selectAll(field: HTMLInputElement | null): void {
  field?.select();
}

export function DeviceRow({ device, onChosen }: { device: NamedDevice; onChosen: () => void }): ReactNode {
  const { serial, state, model, name, transport, problem } = device;
  const shown = useWorkspace((workspace) => workspace.device === serial);
  const facts = useFacts(device);
  const [renaming, setRenaming] = useState(false);
  const choose = (): void => {
    if (!shown) showDevice(serial);
    onChosen();
  };
  const disconnect = (): Promise<unknown> => {
    if (shown) showDevice(null);
    return call(disconnectDevice, { serial });
  };
  const line = (...parts: Array<string | null | false>): ReactNode => (
    <span className="truncate muted">{joinFacts(parts)}</span>
  );
  return (
    <li className="devices-item" data-state={state}>
      <div className="row devices-head">
        {renaming ? (
          <NameField device={device} onDone={() => setRenaming(false)} />
        ) : (
          <ListRow aria-current={shown} onClick={choose}>
            <span className="devices-dot" aria-hidden />
            <span className="grow devices-names">
              <span className="row">
                <strong className="truncate semibold">{name}</strong>
                {isVirtual(device) && <Badge tone="accent">Virtual</Badge>}
                <RecordingBadge serial={serial} />
              </span>
              {line(model !== name && model, facts)}
              {line(stateNames[state], transport && transportNames[transport], serial !== name && serial)}
            </span>
          </ListRow>
        )}
        <span className="devices-buttons" hidden={renaming}>
          <IconButton icon={Pencil} label={`Rename ${name}`} onClick={() => setRenaming(true)} />
          {(shown || state === 'offline' || transport === 'tcp') && (
            <IconButton icon={Unplug} label={`Disconnect ${name}`} run={disconnect} />
          )}
        </span>
      </div>
      {problem && (
        <output className="devices-problem">
          {problem.message} <span className="muted">{cureInWindow(problem)}</span>
        </output>
      )}
      {shown && state === 'ready' && (
        <div className="devices-options">
          <DisplayPicker serial={serial} />
          <ReleaseSwitch />
        </div>
      )}
    </li>
  );
}

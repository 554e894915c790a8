import { useState, type ReactNode, type SyntheticEvent } from 'react';
import { connectDevice, pairDevice } from '@shared/commands/devices';
import { deviceSettings } from '@shared/settings/devices';
import { call, useSettings } from '../bridge';
import { showDevice } from '../shell/workspace';
import { Button, Dialog, ErrorNotice, Field, Segmented, Spinner, useTask } from '../ui';
import { showDeviceDialog } from './store';

const ways = [
  { value: 'connect', label: 'By address' },
  { value: 'pair', label: 'Pair by code' },
] as const;

function ConnectForm({ pairing }: { pairing: boolean }): ReactNode {
  const [{ recentAddresses }] = useSettings(deviceSettings);
  const [address, setAddress] = useState('');
  const [code, setCode] = useState('');
  const { stage, error, start } = useTask();
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    start('Connecting', async (options) => {
      const { serial } = await (pairing
        ? call(pairDevice, { address, code }, options)
        : call(connectDevice, { address }, options));
      showDevice(serial);
      showDeviceDialog(null);
    });
  };
  const hint = pairing
    ? 'On the phone: Developer options, Wireless debugging, Pair device with pairing code. It needs an adb server.'
    : 'A phone after "adb tcpip 5555", a paired phone, or an emulator. The port is 5555 unless you give one.';
  return (
    <form className="stack" onSubmit={submit}>
      <Field label="Address" hint={hint}>
        <input
          required
          className="mono"
          spellCheck={false}
          list={pairing ? undefined : 'devices-recent'}
          placeholder={pairing ? '192.168.1.20:37123' : '192.168.1.20:5555'}
          value={address}
          onChange={({ target }) => setAddress(target.value)}
        />
      </Field>
      <datalist id="devices-recent">
        {recentAddresses.map((recent) => (
          <option key={recent}>{recent}</option>
        ))}
      </datalist>
      {pairing && (
        <Field label="Pairing code">
          <input
            required
            className="mono"
            inputMode="numeric"
            pattern="\d{6}"
            placeholder="Six digits"
            value={code}
            onChange={({ target }) => setCode(target.value.trim())}
          />
        </Field>
      )}
      {error !== null && <ErrorNotice error={error} />}
      <div className="row">
        <output className="row grow muted">
          {stage && <Spinner />}
          {stage}
        </output>
        <Button type="submit" variant="primary" disabled={stage !== null}>
          {pairing ? 'Pair' : 'Connect'}
        </Button>
      </div>
    </form>
  );
}

export function ConnectDialog({ way }: { way: 'connect' | 'pair' }): ReactNode {
  return (
    <Dialog
      title="Connect over the network"
      className="devices-connect"
      onClose={() => showDeviceDialog(null)}
    >
      <div className="stack">
        <Segmented label="How to connect" value={way} options={ways} onChange={showDeviceDialog} />
        <ConnectForm key={way} pairing={way === 'pair'} />
      </div>
    </Dialog>
  );
}

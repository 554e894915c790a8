import { useState, type ReactNode } from 'react';
import { connectDevice, pairDevice } from '@shared/commands/devices';
import { deviceSettings } from '@shared/settings/devices';
import { call, useSettings } from '../bridge';
import { showDevice } from '../shell/workspace';
import { Button, Dialog, ErrorNotice, Form, InputField, Segmented, useTask, WorkStatus } from '../ui';
import { showDeviceDialog } from './store';

const ways = { connect: 'By address', pair: 'Pair by code' };

function ConnectForm({ pairing }: { pairing: boolean }): ReactNode {
  const [{ recentAddresses }] = useSettings(deviceSettings);
  const [address, setAddress] = useState('');
  const [code, setCode] = useState('');
  const { stage, error, start } = useTask();
  const submit = (): void =>
    start('Connecting', async (options) => {
      const { serial } = await (pairing
        ? call(pairDevice, { address, code }, options)
        : call(connectDevice, { address }, options));
      showDevice(serial);
      showDeviceDialog(null);
    });
  const hint = pairing
    ? 'On the phone: Developer options, Wireless debugging, Pair device with pairing code. It needs an adb server.'
    : 'A phone after "adb tcpip 5555", a paired phone, or an emulator. The port is 5555 unless you give one.';
  return (
    <Form className="stack" run={submit}>
      <InputField
        label="Address"
        hint={hint}
        required
        className="mono"
        spellCheck={false}
        list={pairing ? undefined : 'devices-recent'}
        placeholder={pairing ? '192.168.1.20:37123' : '192.168.1.20:5555'}
        value={address}
        onText={setAddress}
      />
      <datalist id="devices-recent">
        {recentAddresses.map((recent) => (
          <option key={recent}>{recent}</option>
        ))}
      </datalist>
      {pairing && (
        <InputField
          label="Pairing code"
          required
          className="mono"
          inputMode="numeric"
          pattern="\d{6}"
          placeholder="Six digits"
          value={code}
          onText={(text) => setCode(text.trim())}
        />
      )}
      <ErrorNotice error={error} />
      <div className="row">
        <WorkStatus stage={stage} />
        <Button type="submit" variant="primary" disabled={stage !== null}>
          {pairing ? 'Pair' : 'Connect'}
        </Button>
      </div>
    </Form>
  );
}

export function ConnectDialog({ way }: { way: 'connect' | 'pair' }): ReactNode {
  return (
    <Dialog
      title="Connect over the network"
      className="devices-connect"
      width={440}
      onClose={() => showDeviceDialog(null)}
      stack
    >
      <Segmented label="How to connect" value={way} options={ways} onChange={showDeviceDialog} />
      <ConnectForm key={way} pairing={way === 'pair'} />
    </Dialog>
  );
}

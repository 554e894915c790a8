import { Cable, FileSearch, Play, Presentation, Smartphone } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { startVirtualPhone } from '@shared/commands/virtual';
import { call } from '../bridge';
import { playExample } from '../replay/store';
import { useOtherReadyDevices } from '../shell/devices';
import { ShowOtherPhones } from '../shell/NoPhone';
import { Slot } from '../shell/Slot';
import { showDevice } from '../shell/workspace';
import { Button, ErrorNotice, Select, Spinner, useTask } from '../ui';

export const virtualProfiles = [
  { value: 'phone', label: 'Phone, 1080×2400' },
  { value: 'tall', label: 'Phone, 1220×2712' },
  { value: 'override', label: 'Size override' },
  { value: 'tablet', label: 'Landscape tablet' },
  { value: 'dual', label: 'Two displays' },
];

export const examplePrompt = 'open Settings, tap "Wi-Fi", type "hello" into "Name", press back';

export async function showVirtualPhone(profile = 'phone'): Promise<void> {
  showDevice((await call(startVirtualPhone, { profile })).serial);
}

/** The first screen, while no device is shown. */
export function Welcome(): ReactNode {
  const ready = useOtherReadyDevices().length > 0;
  const [profile, setProfile] = useState('phone');
  const { stage, error, start } = useTask();
  const starting = stage !== null;
  return (
    <div className="centred stage-welcome">
      <div className="stage-welcome-mark">
        <Smartphone size={30} strokeWidth={1.5} aria-hidden />
      </div>
      {ready ? (
        <>
          <h2>Choose a phone</h2>
          <div className="row wrap">
            <ShowOtherPhones />
          </div>
        </>
      ) : (
        <h2>No phone yet</h2>
      )}
      <p className="muted">
        {ready ? 'Or try' : 'Try'} everything on a virtual one: live video, the tree, coordinates and prompts.
      </p>
      <div className="row wrap">
        <Button
          variant={ready ? undefined : 'primary'}
          icon={starting ? undefined : Play}
          disabled={starting}
          onClick={() => start('Starting', () => showVirtualPhone(profile))}
        >
          {starting && <Spinner label="Starting" />}
          Start a virtual phone
        </Button>
        <Select label="Profile" value={profile} options={virtualProfiles} onChange={setProfile} />
      </div>
      <ErrorNotice error={error} />
      <p className="hint">
        Then ask it to <code>{examplePrompt}</code>
      </p>
      <Button variant="quiet" icon={Presentation} run={playExample}>
        Watch an example run
      </Button>
      <Slot name="Welcome" />
      <ul>
        <li>
          <Cable size={16} aria-hidden />
          <span>
            Or plug in a phone with USB debugging on. It appears here and in the list at the top left, where
            you can also connect over Wi-Fi.
          </span>
        </li>
        <li>
          <FileSearch size={16} aria-hidden />
          <span>Or drop a snapshot, a run, or a screenshot with its XML on this window.</span>
        </li>
      </ul>
    </div>
  );
}

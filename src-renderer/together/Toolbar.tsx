import { ChevronDown, Maximize2, Minimize2, Play, Plus, Square, X } from 'lucide-react';
import { useState, type MouseEvent, type ReactNode } from 'react';
import { startVirtualPhone } from '@shared/commands/virtual';
import { countOf } from '@shared/runs/timeline';
import { call } from '../bridge';
import { statusTones } from '../runs/StatusBadge';
import { Slot } from '../shell/Slot';
import { useDevices } from '../shell/devices';
import { showGrid, toggleMaximised, useWorkspace } from '../shell/workspace';
import { virtualProfiles } from '../stage/Welcome';
import { Badge, Button, IconButton, openMenu, Toggle } from '../ui';
import { RunDialog } from './RunDialog';
import { choosePhone, forgetResult, setDriven, useTogether } from './store';

export function Toolbar({ serials }: { serials: string[] }): ReactNode {
  const devices = useDevices().filter(({ serial, state }) => state === 'ready' || serials.includes(serial));
  const { driven, running, result } = useTogether();
  const maximised = useWorkspace((workspace) => workspace.maximised === 'stage');
  const [asking, setAsking] = useState(false);
  const isAlone = serials.length < 2;
  const choose = (event: MouseEvent): void =>
    openMenu(event, 'Phones', [
      devices.map(({ serial, name }) => ({
        label: `${name} (${serial})`,
        checked: serials.includes(serial),
        run: () => choosePhone(serial, !serials.includes(serial)),
      })),
      virtualProfiles.map(({ value, label }) => ({
        label: `Virtual: ${label}`,
        icon: Plus,
        run: async () => choosePhone((await call(startVirtualPhone, { profile: value })).serial, true),
      })),
    ]);
  return (
    <div className="row together-bar">
      <Button small aria-haspopup="menu" onClick={choose}>
        {countOf(serials.length, 'phone')} <ChevronDown size={12} aria-hidden />
      </Button>
      <Toggle
        label="Drive all"
        checked={driven !== null}
        disabled={(isAlone && !driven) || running !== null}
        onChange={(on) => setDriven(on ? serials : null)}
      />
      {running ? (
        <Button small variant="danger" icon={Square} onClick={() => running.abort()}>
          Stop all
        </Button>
      ) : (
        <Button small icon={Play} disabled={isAlone} onClick={() => setAsking(true)}>
          Run on all…
        </Button>
      )}
      <Slot name="SideBySideTools" />
      <output className="row grow">
        {result ? (
          <>
            <Badge tone={statusTones[result.outcome]}>{result.summary}</Badge>
            <IconButton small icon={X} label="Dismiss the summary" onClick={forgetResult} />
          </>
        ) : (
          <span className="hint truncate">
            {isAlone
              ? 'Plug in another phone, or add a virtual one from the list on the left.'
              : driven && 'What you do on one phone goes to the same element on the others.'}
          </span>
        )}
      </output>
      <IconButton
        icon={maximised ? Minimize2 : Maximize2}
        label={maximised ? 'Restore the other panes' : 'Fill the window'}
        onClick={() => toggleMaximised('stage')}
      />
      <IconButton icon={X} label="Back to one phone" onClick={() => showGrid(false)} />
      {asking && <RunDialog serials={serials} onClose={() => setAsking(false)} />}
    </div>
  );
}

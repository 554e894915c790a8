import { Check, Maximize2, TriangleAlert } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { controlState } from '@shared/commands/control';
import { following, rejoin } from '@shared/commands/together';
import { isVirtual } from '@shared/devices';
import type { DisplayGeometry, Size } from '@shared/geometry/spaces';
import { countOf, statusLabels } from '@shared/runs/timeline';
import { call, useTopic } from '../bridge';
import { TouchLayer } from '../control/TouchLayer';
import { useFacts } from '../devices/DeviceRow';
import { statusTones } from '../runs/StatusBadge';
import { openRun } from '../runs/store';
import type { NamedDevice } from '../shell/devices';
import { leadWith, showDevice, useWorkspace } from '../shell/workspace';
import { DriveSurface } from '../stage/DriveSurface';
import { playTile } from '../stage/live';
import { Badge, Button, IconButton, Spinner } from '../ui';
import { leastWidth } from './arrange';
import { useTogether } from './store';

function Progress({ serial }: { serial: string }): ReactNode {
  const state = useTopic(following)?.find((each) => each.serial === serial);
  const driver = useTopic(controlState)?.devices.find((each) => each.serial === serial)?.driver;
  const runs = useTogether(({ result }) => result)?.runs.filter((each) => each.serial === serial) ?? [];
  const run = runs.find(({ outcome }) => outcome === 'failed') ?? runs.at(-1);
  if (state?.missed) {
    const { move, reason } = state.missed;
    const back = (catchUp: boolean) => () => call(rejoin, { serial, catchUp });
    return (
      <>
        <p className="clamp warning together-missed" title={`Missed: ${move}. ${reason}`}>
          <TriangleAlert size={12} aria-hidden /> <strong>Missed: {move}.</strong> {reason}
        </p>
        <div className="row">
          <Button small title={`Make the ${countOf(state.pending, 'move')} that it missed`} run={back(true)}>
            Catch up
          </Button>
          <Button small variant="quiet" title="Follow from here on, without those moves" run={back(false)}>
            Rejoin
          </Button>
        </div>
      </>
    );
  }
  if (state || driver) {
    const isBusy = Boolean(driver ?? state?.pending);
    return (
      <p className="row muted">
        {isBusy ? <Spinner size={12} /> : <Check size={12} className="success" aria-hidden />}
        <span className="truncate">{driver?.title ?? (isBusy ? 'Following…' : 'Nothing missed')}</span>
      </p>
    );
  }
  if (!run) return null;
  const { outcome, runId, summary } = run;
  return (
    <>
      <div className="row">
        <Badge tone={statusTones[outcome]}>{statusLabels[outcome]}</Badge>
        {runId && (
          <Button small variant="quiet" onClick={() => openRun(runId)}>
            Open
          </Button>
        )}
      </div>
      <p className="clamp muted" title={summary}>
        {summary}
      </p>
    </>
  );
}

interface TileProps {
  device: NamedDevice;
  geometry: DisplayGeometry | undefined;
  view: Size;
  /** There is room under the picture for how the phone keeps up. */
  reports: boolean;
  onGeometry: (serial: string, geometry: DisplayGeometry) => void;
}

/** One live phone. Touching it makes it the one that the keyboard, the buttons and the other panes mean. */
export function Tile({ device, geometry, view, reports, onGeometry }: TileProps): ReactNode {
  const { serial, name } = device;
  const leads = useWorkspace((workspace) => workspace.device === serial);
  const isBehind = useTopic(following)?.some((each) => each.serial === serial && each.missed) ?? false;
  const facts = useFacts(device, geometry);
  const holder = useRef<HTMLDivElement>(null);
  const [showing, setShowing] = useState(false);
  const [problem, setProblem] = useState<string | null>(null);
  useEffect(() => {
    if (!holder.current) return undefined;
    return playTile(holder.current, serial, (event) => {
      if (event.type === 'geometry') onGeometry(serial, event.geometry);
      if (event.type === 'showing') setShowing(true);
      if (event.type === 'failed') setProblem(event.error.message);
      if (event.type === 'state') setProblem(event.state.mode === 'waiting' ? event.state.reason : null);
    });
  }, [serial, onGeometry]);
  const lead = (): void => leadWith(serial);

  return (
    <section
      className="together-tile"
      aria-label={`${name}, ${serial}`}
      style={{ width: Math.max(leastWidth, view.width) }}
      data-leads={leads}
      data-behind={isBehind}
    >
      <header className="row wrap" title={`${name} · ${serial} · ${facts}`}>
        <strong className="truncate">{name}</strong>
        {isVirtual(device) && !name.includes('Virtual') && <span className="muted">Virtual</span>}
        <IconButton small icon={Maximize2} label="Show this phone alone" onClick={() => showDevice(serial)} />
        <span className="hint truncate">{facts}</span>
      </header>
      <div
        className="stage-picture"
        style={view}
        data-mode="drive"
        data-showing={showing}
        data-interrupted={problem !== null}
        onPointerDownCapture={lead}
        onWheelCapture={lead}
        onFocusCapture={lead}
      >
        <div ref={holder} className="stage-video" />
        {(problem ?? !showing) && <p>{problem ?? <Spinner label="Starting the video" />}</p>}
        {geometry && <DriveSurface />}
        {geometry && <TouchLayer serial={serial} geometry={geometry} view={view} mode="drive" />}
      </div>
      {reports && (
        <footer className="stack" aria-live={isBehind ? 'polite' : 'off'}>
          <Progress serial={serial} />
        </footer>
      )}
    </section>
  );
}

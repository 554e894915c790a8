import { Bot, Hand, Lock, Pause, Play, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { handBack, pauseControl, stopControl, takeOver, type DeviceControl } from '@shared/commands/control';
import { call } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { Badge, Button, IconButton } from '../ui';
import { useDeviceControl } from './use-control';

function nameOf({ actor, title, runId }: NonNullable<DeviceControl['driver']>): string {
  if (runId === null) return title;
  return actor === 'flow' ? 'Flow' : 'Agent';
}

/** Who drives the phone, and the ways to change that. It shows only while an agent has a part, or is kept out. */
export function OwnerBadge(): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const { driver = null, takenOver = false, paused = false } = useDeviceControl() ?? {};
  if (device === null) return null;
  const other = driver && (driver.actor !== 'person' || driver.runId === null) ? driver : null;
  const driving = other && !takenOver ? other : null;
  if (!driving && !takenOver) return null;
  const owner = driving ? `${nameOf(driving)} ${paused ? 'paused' : 'driving'}` : 'You have control';
  const Icon = driving ? Bot : Hand;
  return (
    <fieldset className="row control-owner" aria-label="Control">
      <output aria-label="Owner">
        <Badge
          tone={takenOver || paused ? 'warning' : 'accent'}
          title={other?.title ?? 'Nobody else is driving'}
        >
          <Icon size={11} aria-hidden />
          {owner}
        </Badge>
      </output>
      {takenOver && (
        <Button small variant="primary" run={() => call(handBack, {})}>
          Hand back
        </Button>
      )}
      {driving && (
        <IconButton
          small
          icon={Lock}
          label="Take control, and keep agents out"
          run={() => call(takeOver, {})}
        />
      )}
      {driving && (
        <IconButton
          small
          icon={paused ? Play : Pause}
          label={paused ? 'Resume' : 'Pause'}
          run={() => call(pauseControl, { paused: !paused })}
        />
      )}
      {other && (driving || other.runId !== null) && (
        <IconButton
          small
          icon={Square}
          className="control-stop"
          label="End it now"
          run={() => call(stopControl, {})}
        />
      )}
    </fieldset>
  );
}

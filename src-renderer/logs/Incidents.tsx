import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { Incident } from '@shared/events';
import { describeIncident, incidentNames, type LocatedIncident } from '@shared/logs';
import { countOf } from '@shared/runs/timeline';
import { Slot } from '../shell/Slot';
import { Badge, Button, CopyTextButton, Dialog, IconButton, joinFacts, ListRow, Notice, Pre } from '../ui';
import { closeSavedLog, showLines, updateLive, useLiveLog, useLogs } from './store';

const useOpened = create<{ incident: Incident | null }>(() => ({ incident: null }));

function showLiveLines({ positions }: LocatedIncident): Promise<void> {
  if (useLogs.getState().saved) closeSavedLog();
  return showLines(positions);
}

const titleOf = (incident: Incident): string =>
  `${incidentNames[incident.kind]}${incident.package ? ` in ${incident.package}` : ''}`;

/** `java.lang.Error: no` is shown as `Error: no`, so that its words fit on one line. */
function withoutPackage(summary: string): string {
  return summary.replace(/^(?:[a-z]\w*\.)+(?=[A-Z])/, '');
}

export function IncidentNotice(): ReactNode {
  const incident = useLiveLog((log) => log.unseen);
  if (!incident) return null;
  const choices = {
    'Show stack': (): void => useOpened.setState({ incident }),
    'Show in log': (): Promise<void> => showLiveLines(incident),
  };
  const actions = (
    <>
      <Slot name="IncidentActions" />
      <IconButton
        small
        icon={X}
        label="Dismiss the incident"
        onClick={() => updateLive(() => ({ unseen: null }))}
      />
    </>
  );
  return (
    <Notice tone="danger" choices={choices} action={actions}>
      <strong>{titleOf(incident)}</strong>
      <div className="truncate" title={incident.summary}>
        {withoutPackage(incident.summary)}
      </div>
    </Notice>
  );
}

export function IncidentList({
  incidents,
  earlier,
}: {
  incidents: LocatedIncident[];
  earlier: number;
}): ReactNode {
  if (incidents.length === 0) return null;
  return (
    <ul className="logs-incidents" aria-label="Incidents">
      {incidents.toReversed().map((incident, index) => (
        <li key={incidents.length - index} className="row">
          <ListRow
            className="grow"
            title={describeIncident(incident)}
            run={() => showLines(incident.positions)}
          >
            <Badge tone={incident.kind === 'anr' ? 'warning' : 'danger'}>
              {incidentNames[incident.kind]}
            </Badge>
            <span className="grow truncate">
              {incident.package} <span className="muted">{incident.summary}</span>
            </span>
            <span className="hint">{/\d\d:\d\d:\d\d/.exec(incident.time ?? '')?.[0]}</span>
          </ListRow>
          <Button small variant="quiet" onClick={() => useOpened.setState({ incident })}>
            Stack
          </Button>
        </li>
      ))}
      {earlier > 0 && (
        <li className="hint padded">
          {countOf(earlier, 'earlier incident')} not listed. The query <code>is:crash</code> finds all of
          them.
        </li>
      )}
    </ul>
  );
}

export function IncidentDialog(): ReactNode {
  const incident = useOpened((opened) => opened.incident);
  if (!incident) return null;
  const stack = incident.stack.join('\n');
  return (
    <Dialog
      title={titleOf(incident)}
      className="logs-dialog"
      width={900}
      onClose={() => useOpened.setState({ incident: null })}
      stack
    >
      <div className="row">
        <span className="grow muted">
          {joinFacts([incident.time, incident.pid !== null && `pid ${incident.pid}`])}
        </span>
        <CopyTextButton small text={stack} what="the stack" />
      </div>
      <Pre>{stack}</Pre>
    </Dialog>
  );
}

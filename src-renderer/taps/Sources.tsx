import { FileText, FolderOpen, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { readTouchMarks, switchTouchMark, touchMarks, type TouchMark } from '@shared/commands/taps';
import { settingsChanged } from '@shared/devices';
import { call, useTopic } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { Badge, Button, IconButton, Toggle, useWork } from '../ui';
import { chooseLogToFollow } from './records';
import { followLogs, setReadTrees, useTaps } from './store';

const tones = { working: 'success', unknown: 'warning', unavailable: 'danger' } as const;

/** Android's own marks. They are drawn by the phone, into the video and into the test's screenshots. */
function PhoneMarks({ device }: { device: string }): ReactNode {
  const [marks, setMarks] = useState<Record<TouchMark, boolean> | null>(null);
  const changed = useTopic(settingsChanged);
  useWork(
    (signal) =>
      call(readTouchMarks, {}, { device, signal }).then(setMarks, () => signal.aborted || setMarks(null)),
    [device, changed],
  );
  return (Object.keys(touchMarks) as TouchMark[]).map((mark) => (
    <Toggle
      key={mark}
      label={mark === 'show_touches' ? `${touchMarks[mark]} (fingers only)` : touchMarks[mark]}
      checked={marks?.[mark] ?? false}
      disabled={!marks}
      onChange={(on) => call(switchTouchMark, { mark, on }, { device }).then(setMarks)}
    />
  ));
}

/** What can be seen at all, so that silence is not taken for "no taps". */
export function Sources(): ReactNode {
  const { sources, follow, readTrees, touches } = useTaps();
  const device = useWorkspace((workspace) => workspace.device);
  const working = sources.filter(({ state }) => state === 'working').length;
  return (
    <details className="taps-sources" open={touches.length === 0}>
      <summary>
        {working} of {sources.length} sources work here
      </summary>
      <p className="hint">
        A tool’s own log has all of its taps. The phone’s has none of Maestro’s, and on some versions of
        Android no “input tap”.
      </p>
      <div className="row wrap">
        <Button small icon={FileText} run={() => chooseLogToFollow()}>
          Follow a log…
        </Button>
        <Button small icon={FolderOpen} run={() => chooseLogToFollow(true)}>
          Follow a folder…
        </Button>
        {follow.length > 0 && (
          <IconButton small icon={X} label="Stop following logs" onClick={() => followLogs([])} />
        )}
      </div>
      <ul aria-label="Sources">
        {sources.map(({ id, name, state, detail }) => (
          <li key={`${id} ${name}`}>
            <Badge tone={tones[state]}>{state}</Badge>
            <span>
              {name[0]?.toUpperCase()}
              {name.slice(1)}. <span className="muted">{detail}</span>
            </span>
          </li>
        ))}
      </ul>
      <div className="row wrap taps-switches">
        {device !== null && <PhoneMarks device={device} />}
        <Toggle label="Read trees through Appium’s session" checked={readTrees} onChange={setReadTrees} />
      </div>
    </details>
  );
}

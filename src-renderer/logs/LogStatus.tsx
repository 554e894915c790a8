import { ChevronLeft, ChevronRight, Eraser, Pause, Play, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LogLine } from '@shared/logs';
import { Badge, IconButton, Spinner } from '../ui';
import { cleared } from './live-log';
import { closeSavedLog, countLines, readPage, setPaused, updateLive, useLiveLog, useLogs } from './store';

const count = (lines: number): string => lines.toLocaleString('en');

function LiveStatus({ shown }: { shown: number }): ReactNode {
  const { lines, paused, discarded, connected, error } = useLiveLog((log) => log);
  const all = (paused ?? lines).length;
  const state = error ? 'Stopped' : !connected ? 'Waiting for the device' : paused ? 'Paused' : 'Live';
  return (
    <>
      <Badge tone={state === 'Live' ? 'success' : 'warning'}>{state}</Badge>
      <span className="hint">
        {shown < all && `${count(shown)} of `}
        {countLines(all)}
        {discarded > 0 && ` · ${count(discarded)} discarded`}
      </span>
      <IconButton
        icon={paused ? Play : Pause}
        label={paused ? 'Resume the log' : 'Pause the log'}
        onClick={() => setPaused(!paused)}
      />
      <IconButton icon={Eraser} label="Clear the list" onClick={() => updateLive(() => cleared)} />
    </>
  );
}

function SavedStatus(): ReactNode {
  const saved = useLogs((logs) => logs.saved);
  if (!saved) return null;
  const { lines = [], earlier = 0, later = 0, total = 0, unparsed = 0 } = saved.page ?? {};
  const matches = earlier + lines.length + later;
  const paged = matches > lines.length;
  return (
    <>
      <span className="badge logs-name" data-tone="accent" title={saved.name}>
        <span className="truncate">{saved.name}</span>
      </span>
      {saved.loading && <Spinner label="Reading the log" />}
      <span className="hint">
        {paged && `${count(earlier + 1)} to ${count(earlier + lines.length)} of `}
        {matches < total && `${count(matches)} ${paged ? 'matches in' : 'of'} `}
        {saved.page && countLines(total)}
        {unparsed > 0 && ` · ${count(unparsed)} other lines skipped`}
      </span>
      {paged && (
        <>
          <IconButton
            icon={ChevronLeft}
            label="Earlier lines"
            disabled={earlier === 0}
            onClick={() => void readPage({ before: lines[0]?.position })}
          />
          <IconButton
            icon={ChevronRight}
            label="Later lines"
            disabled={later === 0}
            onClick={() => void readPage({ from: (lines.at(-1)?.position ?? 0) + 1 })}
          />
        </>
      )}
      <IconButton icon={X} label="Close the saved log" onClick={closeSavedLog} />
    </>
  );
}

export function LogStatus({ shown }: { shown: LogLine[] }): ReactNode {
  const saved = useLogs((logs) => logs.saved !== null);
  return (
    <div className="row logs-status">{saved ? <SavedStatus /> : <LiveStatus shown={shown.length} />}</div>
  );
}

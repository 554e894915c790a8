import './logs.css';
import { Download, Eraser, FolderOpen, Pause, Play, ScrollText, X } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { createLogFilter, type LogEntry, type LogLevel, packageOfProcess } from '@shared/logs';
import { useWorkspace } from '../shell/workspace';
import { attempt, Badge, Button, EmptyState, ErrorNotice, IconButton, Select } from '../ui';
import { IncidentList } from './Incidents';
import { LogList } from './LogList';
import { emptyLive, exportLines, followAgain, openSavedLog, setFilter, setPaused, useLogs } from './store';

const levels: Array<{ value: LogLevel; label: string }> = [
  { value: 'V', label: 'Verbose' },
  { value: 'D', label: 'Debug' },
  { value: 'I', label: 'Info' },
  { value: 'W', label: 'Warning' },
  { value: 'E', label: 'Error' },
  { value: 'F', label: 'Fatal' },
];

const count = (lines: number): string => lines.toLocaleString('en');

function packagesIn(entries: LogEntry[]): string[] {
  const names = entries.flatMap(({ process }) => (process ? [packageOfProcess(process)] : []));
  return [...new Set(names)].sort();
}

export function LogsPane(): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const { live, paused, saved, filter, discarded, connected, error } = useLogs();
  const [packages, setPackages] = useState<string[]>([]);
  const all = saved?.entries ?? paused ?? live.entries;
  const shown = useMemo(
    () => (Object.values(filter).some(Boolean) ? all.filter(createLogFilter(filter)) : all),
    [all, filter],
  );
  const open = (): void => attempt(() => openSavedLog());

  if (!device && !saved) {
    return (
      <EmptyState
        icon={ScrollText}
        title="No log"
        actions={
          <Button icon={FolderOpen} onClick={open}>
            Open a saved log
          </Button>
        }
      >
        Connect a device to follow its logcat, or drop a saved log here.
      </EmptyState>
    );
  }

  const state = error ? 'Stopped' : !connected ? 'Waiting for the device' : paused ? 'Paused' : 'Live';
  return (
    <div className="logs">
      <div className="toolbar">
        <Select
          label="Lowest level"
          value={filter.level ?? 'V'}
          options={levels}
          onChange={(level) => setFilter({ level })}
        />
        <input
          type="search"
          aria-label="Package"
          placeholder="Package"
          list="logs-packages"
          value={filter.package ?? ''}
          onFocus={() => setPackages(packagesIn(all))}
          onChange={({ target }) => setFilter({ package: target.value.trim() })}
        />
        <datalist id="logs-packages">
          {packages.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </datalist>
        <input
          type="search"
          aria-label="Tag"
          placeholder="Tag"
          value={filter.tag ?? ''}
          onChange={({ target }) => setFilter({ tag: target.value })}
        />
        <input
          type="search"
          aria-label="Text"
          placeholder="Text"
          value={filter.text ?? ''}
          onChange={({ target }) => setFilter({ text: target.value })}
        />
      </div>
      {!saved && error !== null && (
        <div className="padded">
          <ErrorNotice error={error}>
            <Button small onClick={followAgain}>
              Try again
            </Button>
          </ErrorNotice>
        </div>
      )}
      <IncidentList incidents={(saved ?? live).incidents} />
      {shown.length > 0 ? (
        <LogList key={saved?.name} entries={shown} following={!saved && !paused} />
      ) : all.length > 0 ? (
        <EmptyState
          icon={ScrollText}
          title="No line matches"
          actions={<Button onClick={() => useLogs.setState({ filter: {} })}>Clear the filters</Button>}
        >
          {filter.package && 'A package is matched by its whole name, and its lines appear once it runs.'}
        </EmptyState>
      ) : (
        <EmptyState icon={ScrollText} title={saved ? 'This log is empty' : 'Nothing logged yet'}>
          {saved ? 'Close it to return to the device.' : 'Lines appear here as the device writes them.'}
        </EmptyState>
      )}
      <div className="toolbar logs-status">
        {saved ? (
          <Badge tone="accent">File</Badge>
        ) : (
          <Badge tone={state === 'Live' ? 'success' : 'warning'}>{state}</Badge>
        )}
        <span className="grow truncate hint">
          {saved && `${saved.name} · `}
          {shown.length < all.length && `${count(shown.length)} of `}
          {count(all.length)} lines
          {saved
            ? saved.unparsed > 0 && ` · ${count(saved.unparsed)} other lines skipped`
            : discarded > 0 && ` · ${count(discarded)} discarded`}
        </span>
        {saved ? (
          <IconButton
            small
            icon={X}
            label="Close the saved log"
            onClick={() => useLogs.setState({ saved: null, filter: {} })}
          />
        ) : (
          <>
            <IconButton
              small
              icon={paused ? Play : Pause}
              label={paused ? 'Resume the log' : 'Pause the log'}
              onClick={() => setPaused(!paused)}
            />
            <IconButton
              small
              icon={Eraser}
              label="Clear the list"
              onClick={() => useLogs.setState(emptyLive)}
            />
          </>
        )}
        <IconButton
          small
          icon={Download}
          label="Export the lines shown"
          disabled={shown.length === 0}
          onClick={() => attempt(() => exportLines(shown))}
        />
        <IconButton small icon={FolderOpen} label="Open a saved log" onClick={open} />
      </div>
    </div>
  );
}

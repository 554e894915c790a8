import './logs.css';
import { Download, FolderOpen, ScrollText } from 'lucide-react';
import { type ReactNode, type RefCallback, useCallback, useMemo, useState } from 'react';
import type { LogLine } from '@shared/logs';
import { useWorkspace } from '../shell/workspace';
import { Button, EmptyState, ErrorNotice, MoreButton, useWindowEvent } from '../ui';
import { columnsFor, roomForProcess } from './columns';
import { LevelPicker, SavedFilters } from './Filters';
import { IncidentList } from './Incidents';
import { LiveFilter } from './live-filter';
import { LogList } from './LogList';
import { LogStatus } from './LogStatus';
import { queryFieldId, QueryLine } from './QueryLine';
import { SelectedLines } from './SelectedLines';
import {
  exportLines,
  followAgain,
  openLog,
  openLogFile,
  readQuery,
  setQuery,
  showProcessColumns,
  toggleWrap,
  useLiveLog,
  useLogs,
} from './store';

const noLines: LogLine[] = [];

/** The width of the list in characters, read from a ruler that holds one. */
function useRoom(): [RefCallback<HTMLElement>, number] {
  const [room, setRoom] = useState(80);
  const measure = useCallback((ruler: HTMLElement) => {
    const observer = new ResizeObserver(() => {
      const character = ruler.firstElementChild?.getBoundingClientRect().width;
      if (character && ruler.clientWidth > 0) setRoom(Math.floor(ruler.clientWidth / character));
    });
    observer.observe(ruler);
    return () => observer.disconnect();
  }, []);
  return [measure, room];
}

/** Several lines that are pasted while the pane shows are a log, as copied from Android Studio. */
function openPasted(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData('text/plain') ?? '';
  const field = document.activeElement?.closest(':read-write');
  if (field ? field.id !== queryFieldId || !text.trim().includes('\n') : text.trim() === '') return;
  event.preventDefault();
  void openLog('Pasted text', { text });
}

function NoLines({ filtered }: { filtered: boolean }): ReactNode {
  const saved = useLogs((logs) => logs.saved);
  if (saved?.loading) return <EmptyState icon={ScrollText} title="Reading the log…" />;
  if (saved?.error) return <div className="grow" />;
  if (filtered) {
    return (
      <EmptyState
        icon={ScrollText}
        title="No line matches"
        actions={<Button onClick={() => setQuery('')}>Clear the query</Button>}
      />
    );
  }
  return (
    <EmptyState icon={ScrollText} title={saved ? 'This log is empty' : 'Nothing logged yet'}>
      {saved ? 'Close it to return to the device.' : 'Lines appear here as the device writes them.'}
    </EmptyState>
  );
}

export function LogsPane(): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const live = useLiveLog((log) => log);
  const { saved, query, wrap, processColumns } = useLogs();
  const [measure, room] = useRoom();
  const { filter, error: queryError } = useMemo(() => readQuery(query), [query]);
  // oxlint-disable-next-line react-hooks/exhaustive-deps -- Another device has other lines at the same positions.
  const liveFilter = useMemo(() => filter && new LiveFilter(filter), [filter, device]);
  const all = saved ? (saved.page?.lines ?? noLines) : (live.paused ?? live.lines);
  const isSaved = saved !== null;
  const shown = useMemo(
    () => (isSaved ? all : (liveFilter?.apply(all, live.revision) ?? all)),
    [isSaved, all, liveFilter, live.revision],
  );
  useWindowEvent('paste', openPasted);

  if (!device && !saved) {
    return (
      <EmptyState
        icon={ScrollText}
        title="No log"
        actions={
          <Button icon={FolderOpen} run={openLogFile}>
            Open a saved log
          </Button>
        }
      >
        Connect a device to follow its logcat, drop a saved log here, or paste lines from Android Studio.
      </EmptyState>
    );
  }

  const withProcess = processColumns ?? room >= roomForProcess;
  const columns = columnsFor(room, withProcess);
  const error = queryError ?? (saved ?? live).error;
  return (
    <div className="fill logs">
      <div className="row dock-toolbar">
        <LevelPicker />
        <QueryLine lines={all} invalid={!filter} />
        <SavedFilters />
        <LogStatus shown={shown} />
        <MoreButton
          of="the log"
          menu="Log"
          groups={() => [
            [
              { label: 'Wrap long lines', checked: wrap, run: toggleWrap },
              {
                label: 'Show the process columns',
                checked: withProcess,
                run: () => showProcessColumns(!withProcess),
              },
            ],
            [
              {
                label: 'Export the lines shown…',
                icon: Download,
                disabled: shown.length === 0,
                run: () => exportLines(shown),
              },
              { label: 'Open a saved log…', icon: FolderOpen, run: () => openLogFile() },
            ],
          ]}
        />
      </div>
      <div ref={measure} className="logs-ruler mono" aria-hidden>
        <span />
      </div>
      <IncidentList
        incidents={saved ? (saved.page?.incidents ?? []) : live.incidents}
        earlier={saved?.page?.earlierIncidents ?? 0}
      />
      {shown.length > 0 ? (
        <LogList
          key={saved ? 'saved' : device}
          lines={shown}
          columns={columns}
          following={!saved && !live.paused}
        />
      ) : (
        <NoLines filtered={(saved?.page?.total ?? all.length) > 0} />
      )}
      <SelectedLines lines={shown} room={wrap ? Infinity : columns.message} />
      {Boolean(error) && (
        <div className="logs-problem">
          <ErrorNotice error={error} choices={{ 'Try again': error === live.error && followAgain }} />
        </div>
      )}
    </div>
  );
}

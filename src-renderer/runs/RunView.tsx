import { ArrowLeft, FileCode, ListPlus, Share, Trash2 } from 'lucide-react';
import { useCallback, useMemo, useState, type ReactNode } from 'react';
import { readRun, removeRun } from '@shared/commands/runs';
import type { RunSummary } from '@shared/runs/model';
import { buildTimeline } from '@shared/runs/timeline';
import { call } from '../bridge';
import { openRunAsFlow } from '../flows/store';
import { attempt, Button, Dialog, ErrorNotice, IconButton, Notice, Segmented } from '../ui';
import { factsOf, PinButton } from './RunList';
import { RunLog } from './RunLog';
import { Scrubber } from './Scrubber';
import { StatusBadge } from './StatusBadge';
import { closeRun, exportRun, saveReport } from './store';
import { TimelineList } from './TimelineList';
import { useStored } from './use-stored';

const views = [
  { value: 'steps', label: 'Steps' },
  { value: 'logcat', label: 'Logcat' },
] as const;

function RunActions({ run }: { run: RunSummary }): ReactNode {
  const [deleting, setDeleting] = useState(false);
  const ended = run.status !== 'running' && run.status !== 'unreadable';
  const remove = async (): Promise<void> => {
    await call(removeRun, { runId: run.id });
    closeRun();
  };
  return (
    <>
      {run.kind === 'agent' && (run.status === 'passed' || run.status === 'unverified') && (
        <IconButton icon={ListPlus} label="Make a flow" onClick={() => openRunAsFlow(run.id)} />
      )}
      <IconButton
        icon={FileCode}
        label="Save an HTML report"
        disabled={!ended}
        onClick={() => attempt(() => saveReport(run))}
      />
      <IconButton
        icon={Share}
        label="Export the run"
        disabled={!ended}
        onClick={() => attempt(() => exportRun(run))}
      />
      <PinButton run={run} />
      <IconButton
        icon={Trash2}
        label="Delete the run"
        disabled={run.pinned || run.status === 'running'}
        onClick={() => setDeleting(true)}
      />
      {deleting && (
        <Dialog title="Delete this run?" onClose={() => setDeleting(false)}>
          <div className="stack">
            <p>Its steps, pictures and log go for good.</p>
            <div className="row">
              <Button variant="danger" onClick={() => attempt(remove)}>
                Delete
              </Button>
              <Button onClick={() => setDeleting(false)}>Keep</Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}

export function RunView({ runId }: { runId: string }): ReactNode {
  const { value: run, error } = useStored(
    useCallback(() => call(readRun, { runId }), [runId]),
    runId,
  );
  const timeline = useMemo(() => buildTimeline(run?.events ?? []), [run]);
  const [view, setView] = useState<'steps' | 'logcat'>('steps');
  const [filter, setFilter] = useState('');
  return (
    <>
      <div className="toolbar runs-head">
        <IconButton icon={ArrowLeft} label="All runs" onClick={closeRun} />
        <h2 className="grow truncate" title={run?.summary.title}>
          {run?.summary.title}
        </h2>
        {run && <StatusBadge status={run.summary.status} />}
        {run && <RunActions run={run.summary} />}
      </div>
      {error !== undefined && <ErrorNotice error={error} />}
      {run && (
        <div className="toolbar">
          <Segmented label="View" value={view} options={views} onChange={setView} />
          {view === 'steps' && timeline.steps.length > 0 && <Scrubber steps={timeline.steps} />}
          {view === 'logcat' && (
            <input
              className="grow"
              type="search"
              aria-label="Filter the log"
              placeholder="Filter"
              value={filter}
              onChange={({ target }) => setFilter(target.value)}
            />
          )}
        </div>
      )}
      {run && view === 'steps' && (
        <div className="scroll runs-list">
          <div className="runs-summary">
            <p>{run.summary.summary}</p>
            {run.summary.status !== 'unreadable' && <p className="hint">{factsOf(run.summary)}</p>}
            {run.damage && run.summary.status !== 'unreadable' && (
              <Notice tone="warning">{run.damage}</Notice>
            )}
          </div>
          <TimelineList runId={runId} timeline={timeline} />
        </div>
      )}
      {view === 'logcat' && <RunLog runId={runId} filter={filter} />}
    </>
  );
}

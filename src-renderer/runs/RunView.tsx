import { ArrowLeft, Clapperboard, Ellipsis, FileCode, Play, ScrollText, Share, Trash2 } from 'lucide-react';
import { useCallback, useMemo, useState, type ReactNode } from 'react';
import { reportFiles } from '@shared/bug-report';
import { readRun, removeRun } from '@shared/commands/runs';
import type { RunSummary } from '@shared/runs/model';
import { buildTimeline } from '@shared/runs/timeline';
import { call } from '../bridge';
import { showRunLog } from '../logs/store';
import { saveRunVideo } from './save-video';
import { playRun } from '../replay/store';
import { useFeatures } from '../shell/feature';
import { attempt, Button, Dialog, ErrorNotice, IconButton, Notice, openMenu, Segmented } from '../ui';
import { ReportView, useReportFile } from './ReportView';
import { factsOf, PinButton } from './RunList';
import { Scrubber } from './Scrubber';
import { StatusBadge } from './StatusBadge';
import { closeRun, exportRun, saveReport } from './store';
import { TimelineList } from './TimelineList';
import { useStored } from './use-stored';

const views = [
  { value: 'steps', label: 'Steps' },
  { value: 'report', label: 'Report' },
] as const;

function RunActions({ run, isReport }: { run: RunSummary; isReport: boolean }): ReactNode {
  const features = useFeatures();
  const [deleting, setDeleting] = useState(false);
  const ended = run.status !== 'running' && run.status !== 'unreadable';
  const remove = async (): Promise<void> => {
    await call(removeRun, { runId: run.id });
    closeRun();
  };
  return (
    <>
      {features.map(
        ({ RunActions: More }, index) => More && <More key={index} run={run} isReport={isReport} />,
      )}
      <Button icon={Play} disabled={!ended} onClick={() => attempt(() => playRun(run.id))}>
        Replay
      </Button>
      <PinButton run={run} />
      <IconButton
        icon={Ellipsis}
        label="More for the run"
        aria-haspopup="menu"
        onClick={(event) =>
          openMenu(event, 'Run', [
            [
              {
                label: 'Export as a video',
                icon: Clapperboard,
                disabled: !ended,
                run: () => saveRunVideo(run.id),
              },
              { label: 'Save an HTML report', icon: FileCode, disabled: !ended, run: () => saveReport(run) },
              { label: 'Export the run', icon: Share, disabled: !ended, run: () => exportRun(run) },
            ],
            [
              {
                label: 'Delete the run',
                icon: Trash2,
                disabled: run.pinned || run.status === 'running',
                run: () => setDeleting(true),
              },
            ],
          ])
        }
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
  const [view, setView] = useState<(typeof views)[number]['value']>('steps');
  const markdown = useReportFile(runId, reportFiles.markdown);
  return (
    <>
      <div className="toolbar runs-head">
        <IconButton icon={ArrowLeft} label="All runs" onClick={closeRun} />
        <h2 className="grow truncate" title={run?.summary.title}>
          {run?.summary.title}
        </h2>
        {run && <StatusBadge run={run.summary} />}
        {run && <RunActions run={run.summary} isReport={!!markdown} />}
      </div>
      {error !== undefined && <ErrorNotice error={error} />}
      {run && (
        <div className="toolbar">
          {markdown && <Segmented label="View" value={view} options={views} onChange={setView} />}
          {view === 'steps' && timeline.steps.length > 0 && <Scrubber steps={timeline.steps} />}
          <Button small icon={ScrollText} onClick={() => attempt(() => showRunLog(runId))}>
            Logcat
          </Button>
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
      {view === 'report' && markdown && <ReportView runId={runId} markdown={markdown} />}
    </>
  );
}

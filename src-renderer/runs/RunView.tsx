import { ArrowLeft, Clapperboard, FileCode, Play, ScrollText, Share, Trash2 } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { reportFiles } from '@shared/bug-report';
import { readRun, removeRun } from '@shared/commands/runs';
import type { RunSummary } from '@shared/runs/model';
import { buildTimeline } from '@shared/runs/timeline';
import { call } from '../bridge';
import { showRunLog } from '../logs/store';
import { saveRunVideo } from './save-video';
import { playRun } from '../replay/store';
import { useFeatures } from '../shell/feature';
import { Button, Dialog, ErrorNotice, IconButton, type MenuItem, MoreButton, Notice, Segmented } from '../ui';
import { ReportView, useReportFile } from './ReportView';
import { factsOf, PinButton } from './RunList';
import { Scrubber } from './Scrubber';
import { StatusBadge } from './StatusBadge';
import { closeRun, exportRun, saveReport } from './store';
import { TimelineList } from './TimelineList';
import { useStored } from './use-stored';

const views = { steps: 'Steps', report: 'Report' };

function RunActions({ run, isReport }: { run: RunSummary; isReport: boolean }): ReactNode {
  const features = useFeatures();
  const [deleting, setDeleting] = useState(false);
  const ended = run.status !== 'running' && run.status !== 'unreadable';
  const remove = async (): Promise<void> => {
    await call(removeRun, { runId: run.id });
    closeRun();
  };
  const exports = [
    { label: 'Export as a video', icon: Clapperboard, run: () => saveRunVideo(run.id) },
    { label: 'Save an HTML report', icon: FileCode, run: () => saveReport(run) },
    { label: 'Export the run', icon: Share, run: () => exportRun(run) },
  ];
  const isKept = run.pinned || run.status === 'running';
  const menu = (): MenuItem[][] => [
    exports.map((item) => ({ ...item, disabled: !ended })),
    [{ label: 'Delete the run', icon: Trash2, disabled: isKept, run: () => setDeleting(true) }],
  ];
  return (
    <>
      {features.map(
        ({ RunActions: More }, index) => More && <More key={index} run={run} isReport={isReport} />,
      )}
      <Button icon={Play} disabled={!ended} run={() => playRun(run.id)}>
        Replay
      </Button>
      <PinButton run={run} />
      <MoreButton of="the run" menu="Run" groups={menu} />
      {deleting && (
        <Dialog title="Delete this run?" stack onClose={() => setDeleting(false)}>
          <p>Its steps, pictures and log go for good.</p>
          <div className="row">
            <Button variant="danger" run={remove}>
              Delete
            </Button>
            <Button onClick={() => setDeleting(false)}>Keep</Button>
          </div>
        </Dialog>
      )}
    </>
  );
}

export function RunView({ runId }: { runId: string }): ReactNode {
  const { value: run, error } = useStored(() => call(readRun, { runId }), runId);
  const timeline = useMemo(() => buildTimeline(run?.events ?? []), [run]);
  const [view, setView] = useState<keyof typeof views>('steps');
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
      <ErrorNotice error={error} />
      {run && (
        <div className="toolbar">
          {markdown && <Segmented label="View" value={view} options={views} onChange={setView} />}
          {view === 'steps' && timeline.steps.length > 0 && <Scrubber steps={timeline.steps} />}
          <Button small icon={ScrollText} run={() => showRunLog(runId)}>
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

import {
  ArrowLeft,
  ClipboardPaste,
  Eye,
  EyeOff,
  FileSearch,
  FlaskConical,
  FolderOpen,
  MousePointerClick,
  Pointer,
  X,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { countOf } from '@shared/runs/timeline';
import type { TapRecord } from '@shared/taps/model';
import { nameOf } from '../bridge';
import { DoctorView } from '../coordinates/doctor/DoctorView';
import { startMarking } from '../coordinates/doctor/store';
import { showView, useCoordinates } from '../coordinates/store';
import { PointField, TraceView } from '../coordinates/TraceView';
import { WorkbenchView } from '../coordinates/workbench/WorkbenchView';
import { chooseMode } from '../stage/Stage';
import { useStage } from '../stage/store';
import { Button, EmptyState, ErrorNotice, IconButton, MoreButton, Notice } from '../ui';
import { chooseRecord, closeRecord, startWatching } from './records';
import { Sources } from './Sources';
import { useTaps } from './store';
import { TouchDetail } from './TouchDetail';
import { TouchList, useRows } from './TouchList';

function describeRecord({ kind, path, touches }: TapRecord): string {
  const taps = touches.filter((touch) => touch.kind !== 'swipe').length;
  return `${kind}, ${countOf(taps, 'tap')}: ${nameOf(path)}`;
}

function Nothing({ watching }: { watching: boolean }): ReactNode {
  const record = useTaps((state) => state.record);
  if (record) {
    return (
      <EmptyState icon={Pointer} title="The record holds no taps">
        Check that it is of the run that failed, and that the tool’s log level was not lowered.
      </EmptyState>
    );
  }
  if (watching) {
    return (
      <EmptyState icon={Eye} title="No tap seen yet">
        Run your test. Nothing is sent to the phone from here.
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={Pointer} title="Why did a tap miss?">
      Tap the phone or run a prompt, and each tap is explained here. For your own test, watch it run, or drop
      its Midscene report, Appium log or Maestro debug folder on this window.
    </EmptyState>
  );
}

function markMiss(): void {
  showView('doctor');
  startMarking();
}

const more = [
  [
    { label: 'Open a debug folder…', icon: FolderOpen, run: () => chooseRecord(true) },
    { label: 'Type or paste taps that missed', icon: ClipboardPaste, run: () => showView('doctor') },
  ],
  [{ label: 'Workbench for a model’s answer', icon: FlaskConical, run: () => showView('workbench') }],
];

function Toolbar({ watching }: { watching: boolean }): ReactNode {
  const canMark = useStage(({ geometry }) => geometry !== null);
  return (
    <div className="toolbar">
      <Button icon={watching ? EyeOff : Eye} onClick={watching ? () => chooseMode('drive') : startWatching}>
        {watching ? 'Stop watching' : 'Watch a test'}
      </Button>
      <Button icon={FileSearch} run={() => chooseRecord()}>
        Open a record
      </Button>
      <Button icon={MousePointerClick} disabled={!canMark} onClick={markMiss}>
        Mark a miss
      </Button>
      <span className="grow" />
      <PointField />
      <MoreButton of="taps" menu="Taps" groups={() => more} />
    </div>
  );
}

function Workbench(): ReactNode {
  return (
    <>
      <div className="toolbar">
        <IconButton icon={ArrowLeft} label="Back to the taps" onClick={() => showView('trace')} />
        <h3>Where a model’s answer lands</h3>
      </div>
      <div className="stack scroll padded coordinates-body">
        <WorkbenchView />
      </div>
    </>
  );
}

/** The one place for a missed tap: whose taps to look at, the list of them, and the answer for the chosen one. */
export function TapsPane(): ReactNode {
  const { record, notes: liveNotes, scene, failure } = useTaps();
  const watching = useStage(({ mode }) => mode === 'watch');
  const view = useCoordinates((state) => state.view);
  const trace = useCoordinates((state) => state.trace);
  const rows = useRows();
  if (view === 'workbench') return <Workbench />;
  const notes = record?.notes ?? liveNotes;
  const detail = {
    touch: scene && <TouchDetail scene={scene} />,
    trace: trace && <TraceView trace={trace} />,
    doctor: <DoctorView />,
  }[view];
  return (
    <div className="fill taps">
      <Toolbar watching={watching} />
      {record && (
        <div className="row taps-record">
          <strong className="grow truncate semibold" title={record.path} data-testid="taps-title">
            {describeRecord(record)}
          </strong>
          <IconButton small icon={X} label="Close the record" onClick={closeRecord} />
        </div>
      )}
      {watching && <ErrorNotice error={failure} />}
      {watching && <Sources />}
      {notes.length > 0 && (
        <Notice tone="warning">
          <div className="taps-notes">{notes.join('\n')}</div>
        </Notice>
      )}
      {rows.length > 0 && <TouchList rows={rows} short={detail !== null} />}
      {detail ? (
        <section className="stack scroll padded coordinates-body" aria-label="Chosen touch">
          {detail}
        </section>
      ) : rows.length === 0 ? (
        <Nothing watching={watching} />
      ) : (
        <p className="hint padded">Choose a tap to see where it landed, and why.</p>
      )}
    </div>
  );
}

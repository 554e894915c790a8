import { Activity, Circle, FolderOpen, Save, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { maxTraceSeconds, type TraceAnalysis, type TraceCheck } from '@shared/traces';
import { nameOf } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import {
  Badge,
  Button,
  EmptyState,
  ErrorNotice,
  IconButton,
  InputField,
  Notice,
  Section,
  WorkStatus,
} from '../ui';
import { FrameChart } from './FrameChart';
import { Facts, Rows } from './ReportSections';
import {
  giveUpTrace,
  openTraceFile,
  setTraceOptions,
  startTracing,
  stopTracing,
  useTrace,
} from './trace-store';
import { saveAs } from './transfers';

const verdictTones = {
  found: 'danger',
  'none-found': 'success',
  incomplete: 'warning',
  'no-data': 'warning',
} as const;
const checkTones = { found: 'danger', 'none-found': 'success', 'no-data': 'neutral' } as const;
const checkOrder: Array<TraceCheck['status']> = ['found', 'none-found', 'no-data'];

function Check({ title, status, found, measured, note, unit, examples }: TraceCheck): ReactNode {
  const badge = (
    <Badge tone={checkTones[status]}>{status === 'no-data' ? 'No data' : `${found} of ${measured}`}</Badge>
  );
  const rows = examples.map(({ value, atMs, who, detail }) => ({
    [unit === 'ms' ? 'ms' : 'Per second']: value,
    'At (s)': atMs === null ? undefined : (atMs / 1000).toFixed(3),
    Who: who,
    What: detail,
  }));
  return (
    <Section title={title} actions={badge}>
      <p className="muted">{note}</p>
      <Rows rows={rows} />
    </Section>
  );
}

function Analysis({ analysis }: { analysis: TraceAnalysis }): ReactNode {
  const { file, verdict, summary, chart, checks, counts, missing, unsupported } = analysis;
  const save = (
    <Button small icon={Save} title="For Perfetto's own viewer" run={() => saveAs(file)}>
      Save for Perfetto…
    </Button>
  );
  return (
    <>
      <Section
        title="Analysis"
        actions={
          <>
            <span className="hint truncate tools-trace-name">{nameOf(file)}</span>
            {save}
          </>
        }
      >
        <Notice tone={verdictTones[verdict]}>{summary}</Notice>
        {chart && (
          <FrameChart chart={chart} frameBudgetMs={analysis.frameBudgetMs} durationMs={analysis.durationMs} />
        )}
        <Facts
          facts={{
            Missing: missing.join('; ') || undefined,
            Unsupported: unsupported.join('; ') || undefined,
          }}
        />
      </Section>
      {checks
        .toSorted((a, b) => checkOrder.indexOf(a.status) - checkOrder.indexOf(b.status))
        .map((check) => (
          <Check key={check.id} {...check} />
        ))}
      <Section title="Events read">
        <Facts facts={{ ...counts }} />
      </Section>
    </>
  );
}

export function TraceView(): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const { options, running, busy, analysis, error } = useTrace();
  const until = running && !error ? new Date(running.endsAt).toLocaleTimeString() : null;
  const tracing = until && `Tracing until ${until}. Use the app now.`;

  const number = (
    label: string,
    name: 'seconds' | 'thresholdMs' | 'frameBudgetMs',
    max?: number,
  ): ReactNode => (
    <InputField
      label={label}
      type="number"
      min={1}
      max={max}
      step="any"
      defaultValue={options[name]}
      onText={(text) => setTraceOptions({ [name]: Number(text) })}
    />
  );
  return (
    <div className="scroll">
      <div className="section">
        <div className="tools-options">
          <InputField
            label="Package"
            placeholder="All apps"
            value={options.package}
            onText={(text) => setTraceOptions({ package: text.trim() })}
          />
          {number('Seconds', 'seconds', maxTraceSeconds)}
          {number('Threshold, ms', 'thresholdMs')}
          {number('Budget, ms', 'frameBudgetMs')}
        </div>
        <div className="row">
          {running ? (
            <Button variant="danger" icon={Square} disabled={busy !== null} onClick={stopTracing}>
              Stop and analyse
            </Button>
          ) : (
            <Button
              variant="primary"
              icon={Circle}
              disabled={!device || busy !== null}
              onClick={startTracing}
            >
              Record performance
            </Button>
          )}
          {analysis && (
            <Button disabled={busy !== null} run={() => openTraceFile(analysis.file)}>
              Analyse again
            </Button>
          )}
          <WorkStatus stage={busy ?? tracing} />
          <IconButton
            icon={FolderOpen}
            label="Open a Perfetto file"
            disabled={busy !== null}
            run={() => openTraceFile()}
          />
        </div>
        <ErrorNotice error={error} choices={{ 'Give up': running && giveUpTrace }} />
      </div>
      {analysis ? (
        <Analysis analysis={analysis} />
      ) : (
        !running &&
        error === null && (
          <EmptyState icon={Activity} title="No performance recording yet">
            Start one and reproduce the slow moment, or drop a Perfetto file here.
          </EmptyState>
        )
      )}
    </div>
  );
}

import { CircleDot, FolderOpen, ListChecks } from 'lucide-react';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import type { FlowOutline, FlowProblem, FlowResult } from '@shared/commands/flows';
import { flowProgress, outlineFlow, recorderState } from '@shared/commands/flows-pane';
import { statusLabels } from '@shared/runs/timeline';
import { call, useTopic } from '../bridge';
import { statusTones } from '../runs/StatusBadge';
import { openRun } from '../runs/store';
import { useWorkspace } from '../shell/workspace';
import { Button, cureInWindow, Dialog, EmptyState, Input, Notice, useWork, Warnings } from '../ui';
import { FlowToolbar } from './FlowToolbar';
import type { LineMark } from './line-marks';
import { SuiteList } from './SuiteList';
import {
  fileName,
  keepDraft,
  newFlow,
  openExample,
  openFlow,
  openFolder,
  replaceDraft,
  setVariable,
  toggleRecording,
  useFlows,
} from './store';

const FlowEditor = lazy(() => import('./FlowEditor'));
const checkAfterMs = 200;
const noProblems: FlowProblem[] = [];

function useOutline(
  text: string,
  file: string | null,
  variables: Record<string, string>,
): FlowOutline | null {
  const [outline, setOutline] = useState<FlowOutline | null>(null);
  const check = async (signal: AbortSignal): Promise<void> => {
    const read = await call(outlineFlow, { text, file, variables });
    if (!signal.aborted) setOutline(read);
  };
  useWork(check, [text, file, variables], checkAfterMs);
  return outline;
}

function Variables({ outline }: { outline: FlowOutline }): ReactNode {
  const variables = useFlows((state) => state.variables);
  return (
    <div className="flows-variables">
      {outline.variables.map(({ name, secret, set }) => (
        <label key={name} className="row">
          <code>{name}</code>
          <Input
            className="grow"
            type={secret ? 'password' : 'text'}
            placeholder={set ? 'Has a value' : 'Needs a value'}
            aria-invalid={!set}
            value={Object.hasOwn(variables, name) ? variables[name] : ''}
            onText={(text) => setVariable(name, text)}
          />
        </label>
      ))}
    </div>
  );
}

function Result({ result }: { result: FlowResult }): ReactNode {
  const { outcome, summary, error, runId, warnings, logError } = result;
  return (
    <Notice
      tone={statusTones[outcome]}
      choices={{ 'Open the run': runId !== null && (() => openRun(runId)) }}
    >
      <strong>{statusLabels[outcome]}.</strong> {summary}{' '}
      <span className="muted">
        {[error && cureInWindow(error), logError, ...warnings].filter(Boolean).join(' ')}
      </span>
    </Notice>
  );
}

function OpenFlow({ text }: { text: string }): ReactNode {
  const { path, variables, playing, recording, result } = useFlows();
  const progress = useTopic(flowProgress) ?? null;
  const recorder = useTopic(recorderState);
  const outline = useOutline(text, path, variables);
  const isEmpty = outline?.problems[0]?.isEmpty;
  const problems = (!recording && !isEmpty && outline?.problems) || noProblems;
  const marks = new Map<number, LineMark>([
    ...((progress ?? result)?.steps ?? []).map(({ line, status }) => [line, status] as const),
    ...(progress ? [[progress.line, 'current'] as const] : []),
  ]);
  const follow = recording ? text.split('\n').length : (progress?.line ?? result?.steps.at(-1)?.line);
  const warnings = recorder?.text === text ? recorder.warnings : result ? [] : (outline?.warnings ?? []);
  return (
    <>
      <FlowToolbar valid={outline?.problems.length === 0} progress={progress} />
      <Suspense fallback={<div className="flows-editor" />}>
        <FlowEditor
          key={path}
          text={text}
          marks={marks}
          problems={problems}
          readOnly={recording || playing !== null}
          follow={follow}
        />
      </Suspense>
      <div className="stack flows-foot unless-empty">
        {recording && (
          <Notice tone="accent">
            Drive the phone. To add a check, pick an element in Inspect mode and press “Assert this”.
          </Notice>
        )}
        {isEmpty && !recording && (
          <Notice>
            Press Record and drive the phone, or write a step such as <code>- tap: Sign in</code>.
          </Notice>
        )}
        {progress?.waiting && (
          <Notice tone="accent">Waiting at line {progress.line}. Step takes it; Run takes the rest.</Notice>
        )}
        {result && <Result result={result} />}
        {problems.slice(0, 20).map(({ line, message }, index) => (
          <Notice key={index} tone="danger">
            <span className="clamp" title={message}>
              Line {line}: {message}
            </span>
          </Notice>
        ))}
        <Warnings warnings={warnings} />
        {outline && outline.variables.length > 0 && !recording && <Variables outline={outline} />}
      </div>
    </>
  );
}

function NoFlow(): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const actions = (
    <>
      <Button icon={CircleDot} variant="primary" disabled={!device} run={toggleRecording}>
        Record
      </Button>
      <Button icon={FolderOpen} run={() => openFlow()}>
        Open…
      </Button>
      <Button run={openFolder}>Open a folder…</Button>
      <Button onClick={newFlow}>Write one</Button>
      <Button run={openExample}>Example</Button>
    </>
  );
  return (
    <EmptyState icon={ListChecks} title="Turn what you do into a test" actions={actions}>
      {device ? 'Record while you drive the phone' : 'Connect a device to record'}, or open flows of Tapscope,
      Maestro or Midscene.
    </EmptyState>
  );
}

export function FlowsPane(): ReactNode {
  const state = useFlows();
  const { text, folder, replacement } = state;
  return (
    <>
      {folder !== null && <SuiteList key={folder} folder={folder} />}
      {text === null ? folder === null && <NoFlow /> : <OpenFlow text={text} />}
      {replacement && (
        <Dialog title="Discard the changes?" onClose={keepDraft} stack>
          <p>{fileName(state)} has changes that are not saved.</p>
          <div className="row">
            <Button variant="danger" onClick={() => replaceDraft(replacement)}>
              Discard
            </Button>
            <Button onClick={keepDraft}>Keep editing</Button>
          </div>
        </Dialog>
      )}
    </>
  );
}

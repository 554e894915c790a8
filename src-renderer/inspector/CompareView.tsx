import { Columns2 } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { compareTreeSources, type SourceComparison } from '@shared/commands/inspector';
import { SOURCE_NAMES, type LiveSource } from '@shared/tree/model';
import { call } from '../bridge';
import { useStage } from '../stage/store';
import { Button, EmptyState, ErrorNotice, Notice, Select, Spinner } from '../ui';
import { DifferenceList } from './DifferenceList';
import { sourceOptions, withConsent } from './sources';

interface Request {
  first: LiveSource;
  second: LiveSource;
}

export function CompareView(): ReactNode {
  const live = useStage(({ frozen, liveGeometry }) => frozen === null && liveGeometry !== null);
  const [choice, setChoice] = useState<Request>({ first: 'dump', second: 'uiautomator2' });
  const [request, setRequest] = useState<Request | null>(null);
  const [answer, setAnswer] = useState<{
    request: Request;
    result?: SourceComparison;
    error?: unknown;
  } | null>(null);

  useEffect(() => {
    if (!request) return undefined;
    const stop = new AbortController();
    call(compareTreeSources, request, { signal: stop.signal }).then(
      (result) => setAnswer({ request, result }),
      (error: unknown) => stop.signal.aborted || setAnswer({ request, error }),
    );
    return () => stop.abort();
  }, [request]);

  const shown = answer?.request === request ? answer : null;
  const busy = request !== null && !shown;
  return (
    <>
      <div className="toolbar">
        <Select
          label="First source"
          value={choice.first}
          options={sourceOptions}
          onChange={(first) => setChoice({ ...choice, first })}
        />
        <span className="muted">against</span>
        <Select
          label="Second source"
          value={choice.second}
          options={sourceOptions}
          onChange={(second) => setChoice({ ...choice, second })}
        />
        {busy ? (
          <Button onClick={() => setRequest(null)}>Cancel</Button>
        ) : (
          <Button
            variant="primary"
            disabled={!live || choice.first === choice.second}
            onClick={() => withConsent([choice.first, choice.second], () => setRequest({ ...choice }))}
          >
            Compare
          </Button>
        )}
        {busy && <Spinner label="Reading both sources" />}
      </div>
      {shown && !shown.result && <ErrorNotice error={shown.error} />}
      {shown?.result?.screenChanged && (
        <Notice tone="warning">
          The screen changed between the two readings. Let it rest and compare again.
        </Notice>
      )}
      {shown?.result ? (
        <DifferenceList
          result={shown.result}
          names={[
            `only ${SOURCE_NAMES[shown.request.first]}`,
            `only ${SOURCE_NAMES[shown.request.second]}`,
            'disagree',
          ]}
        />
      ) : (
        <EmptyState icon={Columns2} title="Where do two sources disagree?">
          {live
            ? 'Each reads the screen in turn. Differences in bounds, text and id are listed.'
            : 'This needs a live device on the stage.'}
        </EmptyState>
      )}
    </>
  );
}

import { PlugZap, Target } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import {
  calibrate,
  describeConnection,
  testModel,
  type Calibration,
  type ConnectionTest,
} from '@shared/commands/models';
import { call, type CallOptions } from '../bridge';
import { Button, ErrorNotice, Notice, Spinner } from '../ui';
import { CalibrationReport } from './CalibrationReport';

type Check =
  | { kind: 'running'; text: string }
  | { kind: 'tested'; result: ConnectionTest }
  | { kind: 'calibrated'; result: Calibration }
  | { kind: 'failed'; error: unknown };

interface ModelChecksProps {
  slot: 'planner' | 'locator';
  onCorrect: (proposal: NonNullable<Calibration['proposal']>) => Promise<void>;
}

export function ModelChecks({ slot, onCorrect }: ModelChecksProps): ReactNode {
  const [check, setCheck] = useState<Check | null>(null);
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);

  const start = (work: (options: CallOptions) => Promise<Check>): void => {
    const { signal } = (running.current = new AbortController());
    setCheck({ kind: 'running', text: 'Asking the model' });
    work({ signal, onProgress: (text) => setCheck({ kind: 'running', text }) }).then(
      setCheck,
      (error: unknown) => setCheck(signal.aborted ? null : { kind: 'failed', error }),
    );
  };
  const save = (result: Calibration): void =>
    start(async () => {
      if (result.proposal) await onCorrect(result.proposal);
      return { kind: 'calibrated', result: { ...result, saved: true } };
    });
  const busy = check?.kind === 'running';
  return (
    <>
      <div className="row">
        <Button
          icon={PlugZap}
          disabled={busy}
          onClick={() =>
            start(async (options) => ({
              kind: 'tested',
              result: await call(testModel, { role: slot }, options),
            }))
          }
        >
          Test connection
        </Button>
        <Button
          icon={Target}
          disabled={busy}
          title="Sends 6 to 12 generated pictures. No phone is touched."
          onClick={() =>
            start(async (options) => ({
              kind: 'calibrated',
              result: await call(calibrate, { role: slot }, options),
            }))
          }
        >
          Calibrate
        </Button>
        {busy && (
          <>
            <Spinner />
            <output className="muted truncate">{check.text}</output>
            <Button small onClick={() => running.current?.abort()}>
              Cancel
            </Button>
          </>
        )}
      </div>
      {check?.kind === 'failed' && <ErrorNotice error={check.error} />}
      {check?.kind === 'tested' && (
        <Notice tone={check.result.sawPicture ? 'success' : 'warning'}>
          {describeConnection(check.result)}
        </Notice>
      )}
      {check?.kind === 'calibrated' && (
        <CalibrationReport result={check.result} onSave={() => save(check.result)} />
      )}
    </>
  );
}

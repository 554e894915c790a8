import { PlugZap, Target } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  calibrate,
  describeConnection,
  testModel,
  type Calibration,
  type ConnectionTest,
} from '@shared/commands/models';
import { call, type CallOptions } from '../bridge';
import { Button, ErrorNotice, Notice, Spinner, useTask } from '../ui';
import { CalibrationReport } from './CalibrationReport';

type Check = { kind: 'tested'; result: ConnectionTest } | { kind: 'calibrated'; result: Calibration };

interface ModelChecksProps {
  slot: 'planner' | 'locator';
  onCorrect: (proposal: NonNullable<Calibration['proposal']>) => Promise<void>;
}

export function ModelChecks({ slot, onCorrect }: ModelChecksProps): ReactNode {
  const { stage, error, result: check, cancel, ...task } = useTask<Check>();
  const start = (work: (options: CallOptions) => Promise<Check>): void =>
    task.start('Asking the model', work);
  const save = (result: Calibration): void =>
    start(async () => {
      if (result.proposal) await onCorrect(result.proposal);
      return { kind: 'calibrated', result: { ...result, saved: true } };
    });
  const busy = stage !== null;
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
            <output className="muted truncate">{stage}</output>
            <Button small onClick={cancel}>
              Cancel
            </Button>
          </>
        )}
      </div>
      {error !== null && <ErrorNotice error={error} />}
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

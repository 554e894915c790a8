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

type Check = { tested?: ConnectionTest; calibrated?: Calibration };

interface ModelChecksProps {
  slot: 'planner' | 'locator';
  onCorrect: (proposal: NonNullable<Calibration['proposal']>) => Promise<void>;
}

export function ModelChecks({ slot, onCorrect }: ModelChecksProps): ReactNode {
  const { stage, error, result: check, cancel, ...task } = useTask<Check>();
  const { tested, calibrated } = check ?? {};
  const start = (work: (options: CallOptions) => Promise<Check>): void =>
    task.start('Asking the model', work);
  const save = (result: Calibration): void =>
    start(async () => {
      if (result.proposal) await onCorrect(result.proposal);
      return { calibrated: { ...result, saved: true } };
    });
  const busy = stage !== null;
  return (
    <>
      <div className="row">
        <Button
          icon={PlugZap}
          disabled={busy}
          onClick={() =>
            start(async (options) => ({ tested: await call(testModel, { role: slot }, options) }))
          }
        >
          Test connection
        </Button>
        <Button
          icon={Target}
          disabled={busy}
          title="Sends 6 to 12 generated pictures. No phone is touched."
          onClick={() =>
            start(async (options) => ({ calibrated: await call(calibrate, { role: slot }, options) }))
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
      <ErrorNotice error={error} />
      {tested && (
        <Notice tone={tested.sawPicture ? 'success' : 'warning'}>{describeConnection(tested)}</Notice>
      )}
      {calibrated && <CalibrationReport result={calibrated} onSave={() => save(calibrated)} />}
    </>
  );
}

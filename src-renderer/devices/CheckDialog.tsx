import { useState, type ReactNode } from 'react';
import { checkDevice } from '@shared/commands/devices';
import { type DoctorReport, formatSeconds, formatWholeReport } from '@shared/doctor';
import { call } from '../bridge';
import { Badge, Button, CopyTextButton, Dialog, ErrorNotice, useTask, useWork, WorkStatus } from '../ui';
import { showDeviceDialog } from './store';

const tones = { ok: 'success', warning: 'warning', failed: 'danger', unknown: 'neutral' } as const;

export function CheckDialog(): ReactNode {
  const [result, setResult] = useState<DoctorReport | null>(null);
  const { stage, error, start } = useTask();
  const check = (selfTest: boolean): void =>
    start('Checking', async (options) => setResult(await call(checkDevice, { selfTest }, options)));
  useWork(() => check(false), []);
  return (
    <Dialog title="Device check" className="devices-check" onClose={() => showDeviceDialog(null)} stack>
      <ErrorNotice error={error} />
      {result && (
        <table aria-label="Checks" aria-busy={stage !== null}>
          <tbody>
            {result.checks.map(({ name, status, detail, durationMs }) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>
                  <Badge tone={tones[status]}>{status}</Badge>
                </td>
                <td>{detail}</td>
                <td className="muted devices-check-time">{formatSeconds(durationMs)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <div className="row devices-check-actions">
        <WorkStatus
          stage={stage}
          ending={result && (result.passed ? 'Nothing failed.' : 'Something failed.')}
        />
        <Button
          disabled={stage !== null}
          title="Taps, types and rotates in Settings for about two minutes, and puts everything back"
          onClick={() => check(true)}
        >
          Run self-test
        </Button>
        <Button disabled={stage !== null} onClick={() => check(false)}>
          Check again
        </Button>
        <CopyTextButton
          variant="primary"
          label="Copy report"
          disabled={!result}
          text={result ? formatWholeReport(result) : ''}
          what="the report"
        />
      </div>
    </Dialog>
  );
}

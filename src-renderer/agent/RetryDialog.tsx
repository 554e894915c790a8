import { useState, type ReactNode } from 'react';
import { describeRetry, retryStep, type RetryResult } from '@shared/commands/agent';
import type { TimelineStep } from '@shared/runs/timeline';
import { call } from '../bridge';
import { openTrace } from '../coordinates/store';
import { useModelStatus } from '../models/use-model-status';
import { traceOf } from '../runs/step-menu';
import {
  Button,
  Dialog,
  ErrorNotice,
  Form,
  InputField,
  Notice,
  PlainButton,
  Pre,
  SelectField,
  Spinner,
  useTask,
} from '../ui';

interface RetryProps {
  step: TimelineStep;
  runId: string;
  onClose: () => void;
}

export function RetryDialog({ step, runId, onClose }: RetryProps): ReactNode {
  const [status] = useModelStatus();
  const families = [
    { value: '', label: 'Automatic' },
    ...(status?.families ?? []).map(({ name }) => ({ value: name, label: name })),
  ];
  const [model, setModel] = useState('');
  const [family, setFamily] = useState('');
  const { stage: asking, error, result, start } = useTask<RetryResult>();
  const ask = (): void => {
    const args = { runId, step: step.stepId, model: model.trim() || undefined, family: family || undefined };
    start('Asking', ({ signal }) => call(retryStep, args, { signal }));
  };
  const trace = async (
    { model: name, observationId }: RetryResult,
    target: RetryResult['targets'][number],
  ): Promise<void> => {
    onClose();
    openTrace({
      ...(await traceOf(runId, step, { ...target, observationId })),
      title: `${name}: ${step.caption}`,
    });
  };
  return (
    <Dialog title="Try another model" onClose={onClose}>
      <Form className="stack" run={ask}>
        <p>
          {step.caption}.{' '}
          <span className="muted">
            The stored screen goes to the server that is set up. The phone is not touched.
          </span>
        </p>
        <InputField label="Model" placeholder={status?.planner?.name} value={model} onText={setModel} />
        <SelectField label="Family" value={family} options={families} onChange={setFamily} />
        <div className="row">
          <Button type="submit" variant="primary" disabled={asking !== null}>
            Ask
          </Button>
          {asking && <Spinner label="Asking" />}
        </div>
        <ErrorNotice error={error} />
        {result && (
          <>
            <Notice tone="accent">{describeRetry(result)}</Notice>
            {result.reply && <Pre className="well runs-text">{result.reply}</Pre>}
            <span className="runs-links">
              {result.targets.map((target, index) => (
                <PlainButton key={index} run={() => trace(result, target)}>
                  Trace of {target.conversion.input.x},{target.conversion.input.y}
                </PlainButton>
              ))}
            </span>
          </>
        )}
      </Form>
    </Dialog>
  );
}

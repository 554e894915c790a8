import { useState, type ReactNode } from 'react';
import { describeRetry, retryStep, type RetryResult } from '@shared/commands/agent';
import type { TimelineStep } from '@shared/runs/timeline';
import { call } from '../bridge';
import { openTrace } from '../coordinates/store';
import { useModelStatus } from '../models/use-model-status';
import { traceOf } from '../runs/step-menu';
import { attempt, Button, Dialog, ErrorNotice, Field, Notice, Pre, Select, Spinner, useTask } from '../ui';

interface RetryProps {
  step: TimelineStep;
  runId: string;
  onClose: () => void;
}

export function RetryDialog({ step, runId, onClose }: RetryProps): ReactNode {
  const [status] = useModelStatus();
  const families = status?.families.map(({ name }) => name) ?? [];
  const [model, setModel] = useState('');
  const [family, setFamily] = useState('');
  const { stage: asking, error, result, start } = useTask<RetryResult>();
  const ask = (): void => {
    const args = { runId, step: step.stepId, model: model.trim() || undefined, family: family || undefined };
    start('Asking', ({ signal }) => call(retryStep, args, { signal }));
  };
  return (
    <Dialog title="Try another model" className="agent-retry" onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          ask();
        }}
      >
        <p>
          {step.caption}.{' '}
          <span className="muted">
            The stored screen goes to the server that is set up. The phone is not touched.
          </span>
        </p>
        <Field label="Model">
          <input
            placeholder={status?.planner?.name}
            value={model}
            onChange={({ target }) => setModel(target.value)}
          />
        </Field>
        <Field label="Family">
          <Select
            label="Family"
            value={family}
            options={[
              { value: '', label: 'Automatic' },
              ...families.map((name) => ({ value: name, label: name })),
            ]}
            onChange={setFamily}
          />
        </Field>
        <div className="row">
          <Button type="submit" variant="primary" disabled={asking !== null}>
            Ask
          </Button>
          {asking && <Spinner label="Asking" />}
        </div>
        {error !== null && <ErrorNotice error={error} />}
        {result && (
          <>
            <Notice tone="accent">{describeRetry(result)}</Notice>
            {result.reply && <Pre>{result.reply}</Pre>}
            <span className="agent-links">
              {result.targets.map((target, index) => (
                <button
                  key={index}
                  type="button"
                  onClick={() => {
                    attempt(async () => {
                      const trace = await traceOf(runId, step, {
                        ...target,
                        observationId: result.observationId,
                      });
                      openTrace({ ...trace, title: `${result.model}: ${step.caption}` });
                    });
                    onClose();
                  }}
                >
                  Trace of {target.conversion.input.x},{target.conversion.input.y}
                </button>
              ))}
            </span>
          </>
        )}
      </form>
    </Dialog>
  );
}

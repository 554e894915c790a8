import { useState, type ReactNode } from 'react';
import { loadAsset } from '@shared/commands/runs';
import type { ModelCall } from '@shared/events';
import { formatDuration } from '@shared/runs/timeline';
import { call } from '../bridge';
import { attempt, Button, ErrorNotice, Pre } from '../ui';

export function ModelReply({ runId, modelCall }: { runId: string; modelCall: ModelCall }): ReactNode {
  const { role, model, durationMs, usage, reasoning, reply, error } = modelCall;
  const [request, setRequest] = useState<string | null>(null);
  const load = async (): Promise<void> =>
    setRequest(new TextDecoder().decode(await call(loadAsset, { runId, name: modelCall.request })));
  return (
    <details className="runs-more">
      <summary>
        Raw reply of {model} ({role}, {formatDuration(durationMs)}
        {usage && `, ${usage.input} + ${usage.output} tokens`})
      </summary>
      {reasoning && <Pre className="muted">{reasoning}</Pre>}
      <Pre>{reply || '(empty)'}</Pre>
      {error && <ErrorNotice error={error} />}
      {request === null ? (
        <Button small onClick={() => attempt(load)}>
          Show the request
        </Button>
      ) : (
        <Pre>{request}</Pre>
      )}
    </details>
  );
}

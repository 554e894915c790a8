import { useState, type ReactNode } from 'react';
import { loadAsset } from '@shared/commands/runs';
import { TapscopeError } from '@shared/errors';
import type { AssetName, ModelCall } from '@shared/events';
import { formatSize } from '@shared/geometry/sizes';
import { countOf, formatDuration } from '@shared/runs/timeline';
import { call as callCommand } from '../bridge';
import {
  CopyTextButton,
  Dialog,
  errorInWindow,
  ErrorNotice,
  Pre,
  Segmented,
  useImageUrl,
  useAnswer,
} from '../ui';

const sides = [
  { value: 'request', label: 'Raw request' },
  { value: 'reply', label: 'Raw reply' },
] as const;

type Side = (typeof sides)[number]['value'];

interface CallProps {
  call: ModelCall;
  runId: string | null;
}

/** Null when no endpoint reported any. */
export function tokensOf(calls: ModelCall[]): number | null {
  const counts = calls.flatMap(({ usage }) => (usage ? [usage.input + usage.output] : []));
  return counts.length > 0 ? counts.reduce((sum, count) => sum + count) : null;
}

function useAsset(runId: string | null, name: AssetName): { value?: Uint8Array; error?: unknown } {
  return useAnswer(`${runId} ${name}`, () => callCommand(loadAsset, { runId, name }));
}

function SentPicture({
  runId,
  image,
}: Pick<CallProps, 'runId'> & { image: ModelCall['images'][number] }): ReactNode {
  return (
    <figure>
      <img src={useImageUrl(useAsset(runId, image.asset).value)} alt="The screen as it was sent" />
      <figcaption className="hint">{formatSize(image.size)}</figcaption>
    </figure>
  );
}

function CallDialog({
  call,
  runId,
  side,
  onSide,
}: CallProps & { side: Side; onSide: (side: Side | null) => void }): ReactNode {
  const { value: bytes, error = call.error } = useAsset(runId, call.request);
  const text = side === 'reply' ? call.reply : new TextDecoder().decode(bytes);
  const usage = call.usage
    ? `${countOf(call.usage.input, 'token')} in, ${call.usage.output} out`
    : 'no usage reported';
  return (
    <Dialog title={`${call.model} (${call.family})`} width={900} stack onClose={() => onSide(null)}>
      <div className="row">
        <Segmented label="Side" value={side} options={sides} onChange={onSide} />
        <span className="hint grow">{`${call.role} · ${formatDuration(call.durationMs)} · ${usage}`}</span>
        <CopyTextButton small text={text} what={`the ${side}`} />
      </div>
      <ErrorNotice error={error} />
      {side === 'reply' && call.reasoning && <p className="muted runs-reasoning">{call.reasoning}</p>}
      <div className="row top runs-call">
        <Pre className="well runs-text">{text || '(empty)'}</Pre>
        {side === 'request' &&
          call.images.map((image) => <SentPicture key={image.asset} runId={runId} image={image} />)}
      </div>
    </Dialog>
  );
}

export function CallLinks({ call, runId }: CallProps): ReactNode {
  const [side, setSide] = useState<Side | null>(null);
  return (
    <span className="runs-links">
      {sides.map(({ value, label }) => (
        <button key={value} type="button" onClick={() => setSide(value)}>
          {label}
        </button>
      ))}
      {side && <CallDialog call={call} runId={runId} side={side} onSide={setSide} />}
    </span>
  );
}

/** `told` is reasoning that stands above it already. */
export function ModelCallLine({ call, runId, told }: CallProps & { told?: string | null }): ReactNode {
  const { role, model, durationMs, error, reasoning } = call;
  return (
    <div>
      {(error || reasoning !== told) && (
        <p className="muted runs-reasoning">{error ? errorInWindow(TapscopeError.from(error)) : reasoning}</p>
      )}
      <span className="hint">{`${role} · ${model} · ${formatDuration(durationMs)} `}</span>
      <CallLinks call={call} runId={runId} />
    </div>
  );
}

import { useRef, useState } from 'react';
import { type CallOptions } from '../bridge';
import { useWorkspace } from '../shell/workspace';
import { useAnswer } from '../ui';

export interface Reading<Value> {
  value: Value | null;
  error: unknown;
  busy: boolean;
  again(this: void): void;
  cancel(this: void): void;
}

/** Reads from the staged device whenever `question` changes. An answer is shown only beside its own question. */
export function useReading<Value>(
  question: string,
  read: (options: CallOptions) => Promise<Value>,
  changes = 0,
): Reading<Value> {
  const key = `${useWorkspace(({ device, display }) => `${device} ${display}`)} ${question}`;
  const [repeats, setRepeats] = useState(0);
  const round = repeats + changes;
  const running = useRef<AbortController>(null);
  const ask = (over: AbortSignal): Promise<{ round: number; value?: Value; error?: unknown }> => {
    running.current = new AbortController();
    return read({ signal: AbortSignal.any([over, running.current.signal]) }).then(
      (value) => ({ round, value }),
      (error: unknown) => ({ round, error }),
    );
  };
  const own = useAnswer(key, ask, [round]).value;
  return {
    value: own?.value ?? null,
    error: own?.error ?? null,
    busy: own?.round !== round,
    again: () => setRepeats(repeats + 1),
    cancel: () => running.current?.abort(),
  };
}

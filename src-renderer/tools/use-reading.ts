import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { useWorkspace } from '../shell/workspace';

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
  read: (signal: AbortSignal) => Promise<Value>,
  changes = 0,
): Reading<Value> {
  const key = `${useWorkspace(({ device, display }) => `${device} ${display}`)} ${question}`;
  const [repeats, setRepeats] = useState(0);
  const round = repeats + changes;
  const [answer, setAnswer] = useState<{ key: string; round: number; value?: Value; error?: unknown } | null>(
    null,
  );
  const running = useRef<AbortController>(null);
  const start = useEffectEvent(read);

  useEffect(() => {
    const controller = (running.current = new AbortController());
    let wanted = true;
    start(controller.signal).then(
      (value) => wanted && setAnswer({ key, round, value }),
      (error: unknown) => wanted && setAnswer({ key, round, error }),
    );
    return () => {
      wanted = false;
      controller.abort();
    };
  }, [key, round]);

  const own = answer?.key === key ? answer : null;
  return {
    value: own?.value ?? null,
    error: own?.error ?? null,
    busy: own?.round !== round,
    again: () => setRepeats(repeats + 1),
    cancel: () => running.current?.abort(),
  };
}

import { useState } from 'react';
import { runEvents } from '@shared/events';
import { runsChanged } from '@shared/runs/model';
import { subscribe } from '../bridge';
import { useAnswer, useWork } from '../ui';

const reloadAfterMs = 250;

/** Loads something of the stored runs, and again whenever they, that one run or one of `inputs` change. */
export function useStored<Value>(
  load: () => Promise<Value>,
  runId?: string,
  inputs: unknown[] = [],
): { value?: Value; error?: unknown } {
  const [changes, setChanges] = useState(0);
  const watch = (signal: AbortSignal): void => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const reload = (): void => {
      timer = undefined;
      setChanges((count) => count + 1);
    };
    const changed = (): void => {
      timer ??= setTimeout(reload, reloadAfterMs);
    };
    subscribe(runsChanged, changed, signal);
    subscribe(runEvents, ({ runId: id }) => id !== null && (runId ?? id) === id && changed(), signal);
    signal.addEventListener('abort', () => clearTimeout(timer));
  };
  useWork(watch, [runId]);
  return useAnswer(null, load, [runId, changes, ...inputs]);
}

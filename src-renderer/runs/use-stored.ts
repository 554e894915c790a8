import { useEffect, useState } from 'react';
import { runEvents } from '@shared/events';
import { runsChanged } from '@shared/runs/model';
import { subscribe } from '../bridge';

const reloadAfterMs = 250;

export interface Stored<Value> {
  /** Undefined until the first answer. */
  value?: Value;
  error?: unknown;
}

/** Loads something of the stored runs, and again whenever they, or that one run, change. */
export function useStored<Value>(load: () => Promise<Value>, runId?: string): Stored<Value> {
  const [stored, setStored] = useState<Stored<Value>>({});
  useEffect(() => {
    let latest = 0;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const reload = (): void => {
      const turn = ++latest;
      timer = undefined;
      load().then(
        (value) => turn === latest && setStored({ value }),
        (error: unknown) => turn === latest && setStored({ error }),
      );
    };
    const changed = (): void => {
      timer ??= setTimeout(reload, reloadAfterMs);
    };
    const stops = [
      subscribe(runsChanged, changed),
      subscribe(
        runEvents,
        (event) => event.runId !== null && (runId ?? event.runId) === event.runId && changed(),
      ),
    ];
    reload();
    return () => {
      latest = -1;
      clearTimeout(timer);
      for (const stop of stops) stop();
    };
  }, [load, runId]);
  return stored;
}

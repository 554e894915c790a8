import { useCallback, useEffect, useRef, useState } from 'react';
import type { CallOptions } from '../bridge';

interface Progress<Result> {
  /** What is being done; null when nothing is. */
  stage: string | null;
  error: unknown;
  result?: Result;
}

interface Task<Result> extends Progress<Result> {
  start(this: void, firstStage: string, work: (options: CallOptions) => Promise<Result>): void;
  cancel(this: void): void;
}

const idle = { stage: null, error: null };

/** One call at a time, with its stage and its end. It is cancelled when its dialog closes. */
export function useTask<Result = void>(): Task<Result> {
  const [progress, setProgress] = useState<Progress<Result>>(idle);
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);
  const start = useCallback<Task<Result>['start']>((firstStage, work) => {
    running.current?.abort();
    const { signal } = (running.current = new AbortController());
    const show = (next: Partial<Progress<Result>>): void => {
      if (!signal.aborted) setProgress({ ...idle, ...next });
    };
    show({ stage: firstStage });
    work({ signal, onProgress: (stage) => show({ stage }) }).then(
      (result) => show({ result }),
      (error: unknown) => show({ error }),
    );
  }, []);
  const cancel = (): void => {
    running.current?.abort();
    setProgress(idle);
  };
  return { ...progress, start, cancel };
}

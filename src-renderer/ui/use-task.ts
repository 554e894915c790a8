import { useCallback, useEffect, useRef, useState } from 'react';
import type { CallOptions } from '../bridge';

interface Progress {
  /** What is being done; null when nothing is. */
  stage: string | null;
  error: unknown;
}

type Start = (firstStage: string, work: (options: CallOptions) => Promise<void>) => void;

/** One call at a time, with its stage and its failure. It is cancelled when its dialog closes. */
export function useTask(): Progress & { start: Start } {
  const [progress, setProgress] = useState<Progress>({ stage: null, error: null });
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);
  const start = useCallback<Start>((firstStage, work) => {
    running.current?.abort();
    const { signal } = (running.current = new AbortController());
    const show = (stage: string | null, error: unknown = null): void => {
      if (!signal.aborted) setProgress({ stage, error });
    };
    show(firstStage);
    work({ signal, onProgress: (stage) => show(stage) }).then(
      () => show(null),
      (error: unknown) => show(null, error),
    );
  }, []);
  return { ...progress, start };
}

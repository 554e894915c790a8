import { useEffect, useEffectEvent, useState } from 'react';
import { monotonicNow } from '@shared/clock';
import { attempt } from './toasts';

type Work<Value> = (signal: AbortSignal) => Value | Promise<Value>;

/** Does `work` anew when one of `inputs` changes, after `restMs` without a change. The earlier one is cancelled. */
export function useWork(work: Work<unknown>, inputs: unknown[], restMs = 0): void {
  useEffect(() => {
    const over = new AbortController();
    const begin = (): void =>
      attempt(async () => {
        try {
          await work(over.signal);
        } catch (error) {
          if (!over.signal.aborted) throw error;
        }
      });
    const timer = restMs > 0 ? setTimeout(begin, restMs) : undefined;
    if (timer === undefined) begin();
    return () => {
      clearTimeout(timer);
      over.abort();
    };
    // oxlint-disable-next-line react-hooks/exhaustive-deps -- The caller names what the work depends on.
  }, inputs);
}

/**
 * What `read` last gave or threw. While one of `changes` has it read again, the old answer stays, but an answer
 * about one `subject` is never shown beside another.
 */
export function useAnswer<Value>(
  subject: unknown,
  read: Work<Value>,
  changes: unknown[] = [],
  restMs = 0,
): { value?: Value; error?: unknown } {
  const [answer, setAnswer] = useState<{ subject: unknown; value?: Value; error?: unknown }>();
  const ask = async (signal: AbortSignal): Promise<void> => {
    const [result] = await Promise.allSettled([read(signal)]);
    if (signal.aborted) return;
    setAnswer(
      result.status === 'fulfilled' ? { subject, value: result.value } : { subject, error: result.reason },
    );
  };
  useWork(ask, [subject, ...changes], restMs);
  return answer && answer.subject === subject ? answer : {};
}

/** Listens on the window while the component is shown. */
export function useWindowEvent<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
  capture = false,
): void {
  const hear = useEffectEvent(listener);
  useEffect(() => {
    const handle = (event: WindowEventMap[Type]): void => hear(event);
    window.addEventListener(type, handle, capture);
    return () => window.removeEventListener(type, handle, capture);
  }, [type, capture]);
}

/** How often the window has got the focus back. */
export function useReturns(): number {
  const [returns, setReturns] = useState(0);
  useWindowEvent('focus', () => setReturns(returns + 1));
  return returns;
}

export function useNow(everyMs: number, ticking = true): number {
  const [now, setNow] = useState(monotonicNow);
  useWork(() => ticking && setNow(monotonicNow()), [now, ticking], everyMs);
  return now;
}

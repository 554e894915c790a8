import { useState } from 'react';
import { useWindowEvent, useWork } from '../ui';

/** Whether the window has the focus, and whether the pointer or the keys have been on the phone within that time. */
export function useAttention(idleSeconds: number): { focused: boolean; driving: boolean } {
  const [focused, setFocused] = useState(true);
  const [driving, setDriving] = useState(false);
  useWindowEvent('pointerdown', () => setFocused(true), true);
  useWindowEvent('focus', () => setFocused(true));
  useWindowEvent('blur', () => setFocused(false));
  const watchInput = (signal: AbortSignal): void => {
    let idle: number | undefined;
    const onInput = ({ target }: Event): void => {
      if (!(target instanceof Element && target.closest('.stage-drive'))) return;
      setDriving(true);
      clearTimeout(idle);
      idle = window.setTimeout(() => signal.aborted || setDriving(false), idleSeconds * 1000);
    };
    setDriving(false);
    for (const type of ['pointermove', 'pointerdown', 'wheel', 'keydown'])
      window.addEventListener(type, onInput, { signal, capture: true, passive: true });
  };
  useWork(watchInput, [idleSeconds]);
  return { focused, driving };
}

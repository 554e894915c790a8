import { useEffect, useState } from 'react';

/** Whether the window has the focus, and whether the pointer or the keys have been on the phone within that time. */
export function useAttention(idleSeconds: number): { focused: boolean; driving: boolean } {
  const [focused, setFocused] = useState(true);
  const [driving, setDriving] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true, passive: true };
    let idle: number | undefined;
    const onInput = ({ target }: Event): void => {
      if (!(target instanceof Element && target.closest('.stage-drive'))) return;
      setDriving(true);
      clearTimeout(idle);
      idle = window.setTimeout(() => setDriving(false), idleSeconds * 1000);
    };
    for (const type of ['pointermove', 'pointerdown', 'wheel', 'keydown'])
      window.addEventListener(type, onInput, options);
    window.addEventListener('pointerdown', () => setFocused(true), options);
    window.addEventListener('focus', () => setFocused(true), { signal: listening.signal });
    window.addEventListener('blur', () => setFocused(false), { signal: listening.signal });
    return () => {
      listening.abort();
      clearTimeout(idle);
      setDriving(false);
    };
  }, [idleSeconds]);
  return { focused, driving };
}

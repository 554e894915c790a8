import { useEffect, useRef, type ReactNode } from 'react';
import { forwardKeyboard } from './keyboard';
import { Touches } from './touches';

/** Lies on the picture in Drive mode, and hands the pointer and the keyboard to the phone. */
export function DriveSurface(): ReactNode {
  const surfaceRef = useRef<HTMLDivElement>(null);
  const fieldRef = useRef<HTMLTextAreaElement>(null);

  useEffect(() => {
    const [surface, field] = [surfaceRef.current, fieldRef.current];
    if (!surface || !field) return undefined;
    const touches = new Touches(surface);
    const listening = new AbortController();
    const { signal } = listening;
    const onPointerDown = (event: PointerEvent): void => {
      event.preventDefault();
      surface.setPointerCapture(event.pointerId);
      field.focus({ preventScroll: true });
      touches.down(event);
    };
    const onWheel = (event: WheelEvent): void => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      touches.wheel(event);
    };
    surface.addEventListener('pointerdown', onPointerDown, { signal });
    surface.addEventListener('pointermove', (event) => touches.move(event), { signal });
    surface.addEventListener('pointerup', (event) => touches.up(event.pointerId, event), { signal });
    surface.addEventListener('lostpointercapture', (event) => touches.up(event.pointerId), { signal });
    surface.addEventListener('wheel', onWheel, { signal, passive: false });
    window.addEventListener('blur', () => touches.liftAll(), { signal });
    forwardKeyboard(field, signal);
    return () => {
      listening.abort();
      touches.liftAll();
    };
  }, []);

  return (
    <div ref={surfaceRef} className="stage-drive">
      <textarea ref={fieldRef} aria-label="Phone keyboard. F6 leaves it." placeholder=" " />
    </div>
  );
}

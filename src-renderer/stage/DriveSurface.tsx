import { useRef, type ReactNode } from 'react';
import { useWork } from '../ui';
import { forwardKeyboard } from './keyboard';
import { forwardWheel, Touches } from './touches';

/** Lies on the picture in Drive mode, and hands the pointer and the keyboard to the phone. */
export function DriveSurface(): ReactNode {
  const surfaceRef = useRef<HTMLDivElement>(null);
  const fieldRef = useRef<HTMLTextAreaElement>(null);

  useWork((signal) => {
    const [surface, field] = [surfaceRef.current, fieldRef.current];
    if (!surface || !field) return;
    const touches = new Touches(surface);
    const onPointerDown = (event: PointerEvent): void => {
      event.preventDefault();
      surface.setPointerCapture(event.pointerId);
      field.focus({ preventScroll: true });
      touches.down(event);
    };
    surface.addEventListener('pointerdown', onPointerDown, { signal });
    surface.addEventListener('pointermove', (event) => touches.move(event), { signal });
    surface.addEventListener('pointerup', (event) => touches.up(event.pointerId, event), { signal });
    surface.addEventListener('lostpointercapture', (event) => touches.up(event.pointerId), { signal });
    window.addEventListener('blur', () => touches.liftAll(), { signal });
    signal.addEventListener('abort', () => touches.liftAll());
    forwardWheel(surface, signal);
    forwardKeyboard(field, signal);
  }, []);

  return (
    <div ref={surfaceRef} className="stage-drive">
      <textarea ref={fieldRef} aria-label="Phone keyboard. F6 leaves it." placeholder=" " />
    </div>
  );
}

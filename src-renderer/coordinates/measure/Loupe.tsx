import { useEffect, useRef, type ReactNode } from 'react';
import type { Size } from '@shared/geometry/spaces';
import { inputToView } from '@shared/geometry/view';
import { samplePixels } from '../../stage/pixels';
import { useStage } from '../../stage/store';

const radius = 6;
const side = 2 * radius + 1;
/** The loupe with its caption, and its distance from the pointer, in CSS pixels. */
const outer = { width: 106, height: 124, gap: 18 };

/** The picture's own pixels around the pointer, enlarged. */
export function Loupe({ screen, view }: { screen: Size; view: Size }): ReactNode {
  const input = useStage(({ pointer }) => pointer?.conversion.input);
  const canvas = useRef<HTMLCanvasElement>(null);

  useEffect(() => {
    if (!input) return;
    void samplePixels(input, radius).then((pixels) => {
      if (pixels) canvas.current?.getContext('2d')?.putImageData(pixels, 0, 0);
    });
  }, [input]);
  if (!input) return null;
  const { x, y } = inputToView(input, screen, view);
  const left = x + outer.gap + outer.width > view.width ? x - outer.gap - outer.width : x + outer.gap;
  const top = y + outer.gap + outer.height > view.height ? y - outer.gap - outer.height : y + outer.gap;
  return (
    <div
      className="coordinates-loupe"
      style={{ translate: `${Math.max(0, left)}px ${top}px` }}
      data-testid="loupe"
    >
      <canvas ref={canvas} width={side} height={side} />
      <code>
        {input.x},{input.y}
      </code>
    </div>
  );
}

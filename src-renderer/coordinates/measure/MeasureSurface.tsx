import { useEffect, useRef, type ReactNode } from 'react';
import { distance } from '@shared/geometry/bounds';
import type { Pair } from '@shared/geometry/offset/mapping';
import type { Conversion } from '@shared/geometry/spaces';
import type { StageLayerProps } from '../../shell/feature';
import { useStage } from '../../stage/store';
import { copy } from '../../ui';
import { mark, markMeant, useDoctor } from '../doctor/store';
import { openTrace } from '../store';
import { Loupe } from './Loupe';
import { boxOf, setRuler, straighten, useRuler } from './ruler';

/** A pointer that moves less than this, in CSS pixels, is clicking. */
const dragStart = 4;

/** A drag measures. A click traces and copies its point, and either makes the mark that the doctor waits for. */
export function MeasureSurface({ geometry, view }: StageLayerProps): ReactNode {
  const press = useRef<{ x: number; y: number; conversion: Conversion; dragged: boolean } | null>(null);
  useEffect(() => () => setRuler(null), [geometry.epoch, geometry.displayId]);

  const pairOf = ({ input }: Conversion): Pair => [input.x, input.y];

  return (
    <>
      <div
        className="stage-layer coordinates-surface"
        onPointerDown={(event) => {
          const conversion = useStage.getState().pointer?.conversion;
          if (event.button !== 0 || !conversion) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          press.current = { x: event.clientX, y: event.clientY, conversion, dragged: false };
        }}
        onPointerMove={(event) => {
          const down = press.current;
          const now = useStage.getState().pointer?.conversion;
          if (!down || !now) return;
          down.dragged ||= distance(down, { x: event.clientX, y: event.clientY }) >= dragStart;
          const [from, to] = [pairOf(down.conversion), pairOf(now)];
          if (down.dragged) setRuler({ from, to: event.shiftKey ? straighten(from, to) : to });
        }}
        onPointerUp={() => {
          const down = press.current;
          press.current = null;
          const { ruler } = useRuler.getState();
          if (down?.dragged && ruler && useDoctor.getState().marking) {
            setRuler(null);
            return markMeant(boxOf(ruler), geometry);
          }
          if (!down || down.dragged) return;
          const at = pairOf(down.conversion);
          setRuler(null);
          if (useDoctor.getState().marking) return mark(at, geometry);
          openTrace({ title: `Point ${at.join(',')}`, conversion: down.conversion });
          copy(at.join(','));
        }}
        onPointerCancel={() => (press.current = null)}
      />
      <Loupe screen={geometry.input} view={view} />
    </>
  );
}

import { useLayoutEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { fitInside, scaleSize } from '@shared/geometry/sizes';
import type { DisplayGeometry, Size } from '@shared/geometry/spaces';
import { useFeatures } from '../shell/feature';
import { Contained } from '../shell/Slot';
import { useImageUrl, useWork } from '../ui';
import { DriveSurface } from './DriveSurface';
import { liveElement } from './live';
import { followPointer } from './pointer';
import { setPointer, setZoom, useStage } from './store';

/** Around the picture. */
const margin = 8;

function adoptLiveVideo(holder: HTMLElement | null): void {
  holder?.append(liveElement);
}

/** The phone's picture, fitted and zoomed, with every feature's layer lying exactly over it. */
export function PictureView({
  geometry,
  presented,
}: {
  geometry: DisplayGeometry;
  presented: boolean;
}): ReactNode {
  const features = useFeatures();
  const mode = useStage((stage) => (presented && stage.mode !== 'watch' ? 'drive' : stage.mode));
  const zoom = useStage((stage) => (presented ? 1 : stage.zoom));
  const frozen = useStage((stage) => stage.frozen);
  const live = useStage((stage) => stage.videoSize !== null);
  const interrupted = useStage((stage) => stage.video.mode === 'waiting');
  const frozenUrl = useImageUrl(frozen?.observation.picture?.bytes);
  const viewportRef = useRef<HTMLDivElement>(null);
  const pictureRef = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState<Size>({ width: 1, height: 1 });
  /** The spot, as fractions of the picture, that stays under the pointer through a zoom. */
  const anchor = useRef<{ x: number; y: number; clientX: number; clientY: number } | null>(null);

  useWork((signal) => {
    const [viewport, picture] = [viewportRef.current, pictureRef.current];
    if (!viewport || !picture) return;
    const observer = new ResizeObserver(() =>
      setRoom({ width: viewport.offsetWidth - 2 * margin, height: viewport.offsetHeight - 2 * margin }),
    );
    observer.observe(viewport, { box: 'border-box' });
    signal.addEventListener('abort', () => observer.disconnect());
    const onWheel = (event: WheelEvent): void => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const { clientX, clientY } = event;
      const { left, top, width, height } = picture.getBoundingClientRect();
      anchor.current = { x: (clientX - left) / width, y: (clientY - top) / height, clientX, clientY };
      setZoom(useStage.getState().zoom * Math.exp(-event.deltaY / 400));
    };
    viewport.addEventListener('wheel', onWheel, { signal, passive: false });
    // In the capture phase, so that a layer's own handler already finds the pointer in the store.
    for (const type of ['pointermove', 'pointerdown'] as const) {
      picture.addEventListener(type, (event) => followPointer(picture, event), { signal, capture: true });
    }
    picture.addEventListener('pointerleave', () => setPointer(null), { signal });
  }, []);

  const { width, height } = scaleSize(fitInside(geometry.input, room), zoom);
  const view = useMemo(() => ({ width, height }), [width, height]);

  useLayoutEffect(() => {
    const [viewport, box] = [viewportRef.current, pictureRef.current?.getBoundingClientRect()];
    const held = anchor.current;
    anchor.current = null;
    if (held && box)
      viewport?.scrollBy(
        box.left + held.x * view.width - held.clientX,
        box.top + held.y * view.height - held.clientY,
      );
  }, [view]);

  return (
    <div ref={viewportRef} className="stage-viewport" data-zoomed={zoom > 1} style={{ padding: margin }}>
      <div
        ref={pictureRef}
        className="stage-picture"
        style={view}
        data-testid="picture"
        data-mode={mode}
        data-stored={frozen !== null}
        data-showing={frozen ? frozenUrl !== undefined : live}
        data-interrupted={interrupted && !frozen}
        data-input-size={`${geometry.input.width}x${geometry.input.height}`}
      >
        <div
          ref={adoptLiveVideo}
          className="stage-video"
          style={{ visibility: frozen ? 'hidden' : undefined }}
        />
        {frozen &&
          (frozenUrl ? (
            <img src={frozenUrl} alt={frozen.title} decoding="sync" draggable={false} />
          ) : (
            <p>No picture was kept</p>
          ))}
        {mode === 'drive' && !frozen && <DriveSurface />}
        {features.map(({ Layer, PresentedLayer }, index) => {
          const layers = presented ? [PresentedLayer] : [...new Set([Layer, PresentedLayer])];
          return layers.map(
            (Shown, position) =>
              Shown && (
                <div key={`${index}.${position}`} className="stage-layer">
                  <Contained>
                    <Shown geometry={geometry} view={view} mode={mode} />
                  </Contained>
                </div>
              ),
          );
        })}
      </div>
    </div>
  );
}

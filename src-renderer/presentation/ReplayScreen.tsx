import { useEffect, useState, type ReactNode } from 'react';
import { loadAsset } from '@shared/commands/runs';
import { fitInside } from '@shared/geometry/sizes';
import type { Size } from '@shared/geometry/spaces';
import { call } from '../bridge';
import { errorInWindow, useImageUrl, useAnswer } from '../ui';
import type { Scene } from '../replay/scenes';
import { Spotlight } from './Spotlight';

/** A scene's picture and marks change together, once the picture has loaded. */
export function ReplayScreen({ runId, scene }: { runId: string; scene: Scene }): ReactNode {
  const [room, setRoom] = useState<Size>({ width: 1, height: 1 });
  const [holder, setHolder] = useState<HTMLElement | null>(null);
  const load = async (): Promise<{ scene: Scene; bytes?: Uint8Array }> => {
    const name = scene.screen?.picture?.asset;
    return { scene, bytes: name ? await call(loadAsset, { runId, name }) : undefined };
  };
  const { value: shown, error } = useAnswer(null, load, [runId, scene]);
  useEffect(() => {
    if (!holder) return undefined;
    const observer = new ResizeObserver(([entry]) => entry && setRoom(entry.contentRect));
    observer.observe(holder);
    return () => observer.disconnect();
  }, [holder]);

  const url = useImageUrl(shown?.bytes);
  const screen = shown?.scene.screen?.geometry.input;
  const view = screen && fitInside(screen, room);
  return (
    <main ref={setHolder} className="presented-replay" aria-label="Stored screen">
      {shown && url && view ? (
        <div className="stage-picture" style={{ width: view.width, height: view.height }}>
          <img src={url} alt="The phone at this moment of the run" draggable={false} />
          <Spotlight targets={shown.scene.targets} screen={screen} view={view} />
        </div>
      ) : (
        (shown ?? error) !== undefined && (
          <p className="muted">{error ? errorInWindow(error) : 'No picture was kept of this moment.'}</p>
        )
      )}
    </main>
  );
}

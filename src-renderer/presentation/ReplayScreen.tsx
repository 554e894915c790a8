import type { ReactNode } from 'react';
import { loadAsset } from '@shared/commands/runs';
import { call } from '../bridge';
import { errorInWindow, useImageUrl, useAnswer } from '../ui';
import type { Scene } from '../replay/scenes';
import { Spotlight } from './Spotlight';

/** A scene's picture and marks change together, once the picture has loaded. */
export function ReplayScreen({ runId, scene }: { runId: string; scene: Scene }): ReactNode {
  const load = async (): Promise<{ scene: Scene; bytes?: Uint8Array }> => {
    const name = scene.screen?.picture?.asset;
    return { scene, bytes: name ? await call(loadAsset, { runId, name }) : undefined };
  };
  const { value: shown, error } = useAnswer(null, load, [runId, scene]);
  const url = useImageUrl(shown?.bytes);
  const screen = shown?.scene.screen?.geometry.input;
  const aspectRatio = screen ? screen.width / screen.height : 1;
  return (
    <main className="presented-replay" aria-label="Stored screen">
      {shown && url && screen ? (
        <div className="stage-picture" style={{ aspectRatio, width: `min(100cqw, ${aspectRatio} * 100cqh)` }}>
          <img src={url} alt="The phone at this moment of the run" draggable={false} />
          <Spotlight targets={shown.scene.targets} screen={screen} />
        </div>
      ) : (
        (shown ?? error) !== undefined && (
          <p className="muted">{error ? errorInWindow(error) : 'No picture was kept of this moment.'}</p>
        )
      )}
    </main>
  );
}

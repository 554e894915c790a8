import { qualityPresets } from '@shared/video';
import { useWorkspace } from '../shell/workspace';
import type { PlayerEvent } from './player/messages';
import { Player } from './player/player';
import { endLiveVideo, receivePlayerEvent, useStage } from './store';

/**
 * Holds the canvas. It moves between the console and presentation mode, so that the video, and the agent's
 * source of pictures, outlive a change of layout.
 */
export const liveElement = Object.assign(document.createElement('div'), { className: 'stage-video' });

let player: Player | null = null;

export function livePlayer(): Player | null {
  return player;
}

/** Shows a display until the returned function is called. */
export function playLive(serial: string, display: number, quality: keyof typeof qualityPresets): () => void {
  player = new Player(liveElement, { serial, display, quality: qualityPresets[quality] }, receivePlayerEvent);
  return () => {
    player?.close();
    player = null;
    endLiveVideo();
  };
}

/** Whether the stage shows several phones. A stored picture and presenting take it for themselves. */
export function useSideBySide(): boolean {
  const isFrozen = useStage((stage) => stage.frozen !== null);
  return useWorkspace(({ grid, presentation }) => grid && !presentation) && !isFrozen;
}

/** Shows one of several phones. While it is the chosen one, its video is the stage's, with no restart. */
export function playTile(
  holder: HTMLElement,
  serial: string,
  listener: (event: PlayerEvent) => void,
): () => void {
  const known = new Map<PlayerEvent['type'], PlayerEvent>();
  const own: Player = new Player(holder, { serial, display: 0, quality: qualityPresets.light }, (event) => {
    known.delete(event.type);
    known.set(event.type, event);
    listener(event);
    if (player === own) receivePlayerEvent(event);
  });
  const takeStage = (): void => {
    if (player === own || useWorkspace.getState().device !== serial) return;
    endLiveVideo();
    player = own;
    for (const event of known.values()) receivePlayerEvent(event);
  };
  takeStage();
  const unsubscribe = useWorkspace.subscribe(takeStage);
  return () => {
    unsubscribe();
    own.close();
    if (player !== own) return;
    player = null;
    endLiveVideo();
  };
}

import { qualityPresets } from '@shared/video';
import { Player } from './player/player';
import { endLiveVideo, receivePlayerEvent } from './store';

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
  player = new Player(
    liveElement,
    { serial, display, quality: qualityPresets[quality], preview: false },
    receivePlayerEvent,
  );
  return () => {
    player?.close();
    player = null;
    endLiveVideo();
  };
}

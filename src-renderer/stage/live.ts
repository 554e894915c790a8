import { qualityPresets } from '@shared/video';
import type { PlayerEvent } from './player/messages';
import { Player } from './player/player';
import { noLiveVideo, setLiveGeometry, useStage } from './store';

/**
 * Holds the canvas. It moves between the console and presentation mode, so that the video, and the agent's
 * source of pictures, outlive a change of layout.
 */
export const liveElement = Object.assign(document.createElement('div'), { className: 'stage-video' });

let player: Player | null = null;

export function livePlayer(): Player | null {
  return player;
}

function apply(event: PlayerEvent): void {
  switch (event.type) {
    case 'geometry':
      return setLiveGeometry(event.geometry);
    case 'state':
      return useStage.setState({ video: event.state, failure: null });
    case 'failed':
      return useStage.setState({ failure: event.error });
    case 'settled':
      return useStage.setState({ settledAt: Date.now() });
    case 'showing':
      return useStage.setState({ videoSize: event.size, failure: null });
    case 'flat':
      return useStage.setState({ flat: event.flat });
    case 'stats':
      return useStage.setState({ stats: event });
    case 'sample':
      return;
  }
}

/** Shows a display until the returned function is called. */
export function playLive(serial: string, display: number, quality: keyof typeof qualityPresets): () => void {
  player = new Player(
    liveElement,
    { serial, display, quality: qualityPresets[quality], preview: false },
    apply,
  );
  return () => {
    player?.close();
    player = null;
    useStage.setState({ ...noLiveVideo, pointer: null });
    setLiveGeometry(null);
  };
}

import { takeThumbnail } from '@shared/commands/coordinates';
import { sameSize } from '@shared/geometry/sizes';
import type { Size } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { call } from '../bridge';
import { useStage } from '../stage/store';
import { useImageUrl, useAnswer } from '../ui';

/** The observation's picture, or else the live screen as it last came to rest, if it has that size. */
export function usePicture(observation: Observation | null, screen: Size): { url?: string; live: boolean } {
  const fits = useStage(({ liveGeometry }) => liveGeometry !== null && sameSize(liveGeometry.input, screen));
  const settledAt = useStage((stage) => stage.settledAt);
  const live = !observation?.picture && fits;
  // The figure is drawn without a picture when none can be had, and the stage says why.
  const { value: thumbnail } = useAnswer(
    live,
    (signal) => (live ? call(takeThumbnail, {}, { signal }) : null),
    [settledAt],
  );
  return { url: useImageUrl(live ? thumbnail?.bytes : observation?.picture?.bytes), live };
}

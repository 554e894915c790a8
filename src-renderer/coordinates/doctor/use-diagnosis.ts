import { useDeferredValue, useEffect, useMemo } from 'react';
import { listDisplays } from '@shared/commands/devices';
import { diagnoseOffset } from '@shared/geometry/offset/doctor';
import { factsOf } from '@shared/geometry/offset/facts';
import { readPairs } from '@shared/geometry/offset/read-pairs';
import type { Size } from '@shared/geometry/spaces';
import { trialFacts } from '@shared/taps/controls';
import { webFactsFor } from '@shared/tree/web/pages';
import { call } from '../../bridge';
import { useInspector } from '../../inspector/store';
import { useWorkspace } from '../../shell/workspace';
import { useStage } from '../../stage/store';
import { geometryOf } from '../ScreenFields';
import { useAnswer } from '../../ui';
import { setOutcome, useDoctor, type Outcome } from './store';

/** Undefined while they are not known. */
function useOtherDisplays(): Size[] | undefined {
  const { device, display } = useWorkspace();
  // The doctor tries common sizes when the list cannot be had.
  const { value: displays } = useAnswer(device, () => (device ? call(listDisplays, {}) : undefined));
  return useMemo(
    () => displays?.filter(({ id }) => id !== display).map(({ size }) => size),
    [displays, display],
  );
}

/** Diagnoses the pairs as they change, and keeps the outcome in the store for the stage to draw. */
export function useDiagnosis(): { outcome?: Outcome; error?: unknown } {
  const { text, markedOn, modelImage, screen, noise, subject } = useDoctor();
  const base = useStage((state) => markedOn ?? state.geometry);
  const isLive = useStage(({ liveGeometry }) => liveGeometry !== null && liveGeometry === base);
  const video = useStage((state) => state.videoSize);
  const otherDisplays = useOtherDisplays();
  const geometry = useMemo(() => geometryOf(screen, base), [screen, base]);
  const shown = useInspector((state) => state.tree);
  // Marks that were typed belong to the screen that is on the stage.
  const tree = subject ? subject.tree : screen.size.trim() === '' ? shown : null;
  const settledText = useDeferredValue(text);

  const result = useMemo(() => {
    if (settledText.trim() === '' || !geometry) return {};
    // A typed size may be another phone's, and a record tells nothing of its phone's panel.
    const known =
      screen.size.trim() === '' && base && !subject?.fromRecord
        ? { ...factsOf(base), ...(isLive && { video, otherDisplays }) }
        : {};
    try {
      const pairs = readPairs(settledText);
      const facts = {
        ...known,
        ...(subject?.tree && trialFacts(subject.tree)),
        ...(tree && webFactsFor(tree, pairs)),
        tool: subject?.tool,
        modelImage,
        screen: geometry.input,
        density: geometry.density,
        noise: noise === '' ? undefined : Math.abs(Number(noise)),
      };
      return { outcome: { pairs, geometry, diagnosis: diagnoseOffset(pairs, facts) } };
    } catch (error) {
      return { error };
    }
  }, [
    settledText,
    geometry,
    screen.size,
    base,
    isLive,
    video,
    otherDisplays,
    modelImage,
    noise,
    subject,
    tree,
  ]);
  useEffect(() => setOutcome(result.outcome ?? null), [result]);
  return result;
}

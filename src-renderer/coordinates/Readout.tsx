import { Crosshair, Pin } from 'lucide-react';
import { Fragment, useEffect, useState, type ReactNode } from 'react';
import type { Space } from '@shared/geometry/spaces';
import { formatStageValue } from '@shared/geometry/trace';
import { useStage, type StageState } from '../stage/store';
import { copy, IconButton } from '../ui';
import { openTrace } from './store';

/** What comes before each space. Panel pixels are left to the trace. */
const separators: Partial<Record<Space, string>> = { view: '', video: '→', input: '→', dp: '·', unit: '·' };

/**
 * The pointer has to leave the picture to reach the readout, so the readout then goes back to the point
 * that was last clicked, or stays on the last one seen.
 */
function useHeldPointer(): { pointer: StageState['pointer']; pinned: boolean } {
  const live = useStage((stage) => stage.pointer);
  const [held, setHeld] = useState<{ pointer: StageState['pointer']; pinned: boolean }>({
    pointer: null,
    pinned: false,
  });
  useEffect(() => {
    const pin = (): void => {
      const { pointer } = useStage.getState();
      if (pointer) setHeld({ pointer, pinned: true });
    };
    const unsubscribe = useStage.subscribe(({ pointer }, before) => {
      const seen = pointer ?? before.pointer;
      if (!seen || pointer === before.pointer) return;
      // The colour of a clicked point can arrive after the click.
      setHeld((now) =>
        now.pinned && now.pointer?.conversion !== seen.conversion ? now : { ...now, pointer: seen },
      );
    });
    window.addEventListener('pointerup', pin, true);
    return () => {
      unsubscribe();
      window.removeEventListener('pointerup', pin, true);
    };
  }, []);
  return live ? { pointer: live, pinned: false } : held;
}

function PointReadout(): ReactNode {
  const { pointer, pinned } = useHeldPointer();
  const hasPicture = useStage(({ geometry }) => geometry !== null);
  if (!pointer) {
    return (
      <section className="coordinates-readout muted" aria-label="Readout">
        <Crosshair size={13} aria-hidden />
        {hasPicture
          ? 'Point at the picture to read its coordinates.'
          : 'Coordinates show here once a screen is on the stage.'}
      </section>
    );
  }
  const { conversion, colour } = pointer;
  const { x, y } = conversion.input;
  return (
    <section className="coordinates-readout" aria-label="Readout">
      <IconButton
        small
        icon={pinned ? Pin : Crosshair}
        label="Trace this point"
        onClick={() => openTrace({ title: `Point ${x},${y}`, conversion })}
      />
      {conversion.stages
        .filter(({ space }) => space in separators)
        .map((stage) => {
          const value = formatStageValue(stage);
          return (
            <Fragment key={stage.space}>
              <span className="muted" aria-hidden>
                {separators[stage.space]}
              </span>
              <button
                type="button"
                data-space={stage.space}
                title={`Copy. ${stage.formula}`}
                onClick={() => copy(value)}
              >
                <span className="muted">{stage.space}</span> <code>{value}</code>
              </button>
            </Fragment>
          );
        })}
      {colour && (
        <button type="button" data-space="colour" title="Copy the colour" onClick={() => copy(colour)}>
          <span className="coordinates-colour" style={{ background: colour }} /> <code>{colour}</code>
        </button>
      )}
    </section>
  );
}

/** A held point is void on another screen, so each screen gets a readout of its own. */
export function Readout(): ReactNode {
  const screen = useStage(
    ({ geometry, frozen }) => `${geometry?.displayId} ${geometry?.epoch} ${frozen?.observation.id}`,
  );
  return <PointReadout key={screen} />;
}

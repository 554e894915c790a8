import { useEffect, type ReactNode } from 'react';
import { useStage } from '../../stage/store';
import { Button, Notice } from '../../ui';
import { acceptsMarksOn, addPair, clearDoctor, stopMarking, useDoctor } from './store';

/** Above the picture, while a click on it is awaited. */
export function MarkingNotice(): ReactNode {
  const { marking } = useDoctor();
  const geometry = useStage((stage) => stage.geometry);
  const measuring = useStage(({ mode }) => mode === 'measure');
  useEffect(() => {
    if (!marking) return undefined;
    if (!measuring) stopMarking();
    const cancel = ({ key }: KeyboardEvent): void => {
      if (key === 'Escape') stopMarking();
    };
    window.addEventListener('keydown', cancel);
    return () => window.removeEventListener('keydown', cancel);
  }, [marking, measuring]);
  if (!marking || !geometry) return null;

  const { intended } = marking;
  const cancel = (
    <Button small onClick={stopMarking}>
      Cancel
    </Button>
  );
  if (!acceptsMarksOn(geometry)) {
    return (
      <Notice
        tone="warning"
        action={
          <>
            <Button small onClick={clearDoctor}>
              Clear them
            </Button>
            {cancel}
          </>
        }
      >
        The earlier marks are of a screen of another size.
      </Notice>
    );
  }
  const lost = intended && (
    <Button small onClick={() => addPair({ intended, actual: null }, geometry)}>
      It never arrived
    </Button>
  );
  return (
    <Notice
      tone="accent"
      action={
        <>
          {lost}
          {cancel}
        </>
      }
    >
      {intended ? 'Click where it went.' : 'Click where the tap should have gone.'}
    </Notice>
  );
}

import { useEffect, type ReactNode } from 'react';
import { useInspector } from '../../inspector/store';
import { useStage } from '../../stage/store';
import { Notice, useWindowEvent } from '../../ui';
import { acceptsMarksOn, addPair, clearDoctor, stopMarking, useDoctor } from './store';

/** Beside the picture, while a click on it is awaited. */
export function MarkingNotice(): ReactNode {
  const { marking } = useDoctor();
  const geometry = useStage((stage) => stage.geometry);
  const canSnap = useInspector(({ tree }) => Boolean(tree?.nodes.length));
  const measuring = useStage(({ mode }) => mode === 'measure' || mode === 'watch');
  useEffect(() => {
    if (marking && !measuring) stopMarking();
  }, [marking, measuring]);
  useWindowEvent('keydown', ({ key }) => marking && key === 'Escape' && stopMarking());
  if (!marking || !geometry) return null;

  const { intended } = marking;
  const accepts = acceptsMarksOn(geometry);
  const choices = {
    'Clear them': !accepts && clearDoctor,
    'It never arrived': accepts && intended && ((): void => addPair({ intended, actual: null }, geometry)),
    Cancel: stopMarking,
  };
  const asking = canSnap
    ? 'Click the element that was meant.'
    : 'There is no tree of this screen. Drag a box around the element that was meant, or click it.';
  return (
    <Notice tone={accepts ? 'accent' : 'warning'} choices={choices}>
      {!accepts
        ? 'The earlier marks are of a screen of another size.'
        : intended
          ? 'Click where it went.'
          : asking}
    </Notice>
  );
}

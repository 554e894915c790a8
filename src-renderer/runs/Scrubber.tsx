import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TimelineStep } from '@shared/runs/timeline';
import { IconButton } from '../ui';
import { selectStep, useRuns } from './store';

/** Two stops for each step: the screen before it, and the screen after. */
export function Scrubber({ steps }: { steps: TimelineStep[] }): ReactNode {
  const selected = useRuns((state) => state.selected);
  const position = selected ? (selected.step.number - 1) * 2 + Number(selected.side === 'after') : -1;
  const last = steps.length * 2 - 1;
  const place = selected
    ? `Step ${selected.step.number} of ${steps.length}, ${selected.side}`
    : 'Choose a step';
  const go = (stop: number): void => {
    const step = steps[Math.floor(stop / 2)];
    if (step) selectStep(step, stop % 2 ? 'after' : 'before');
  };
  return (
    <>
      <IconButton
        small
        icon={ChevronLeft}
        label="Earlier screen"
        disabled={position <= 0}
        onClick={() => go(position - 1)}
      />
      <input
        className="grow"
        type="range"
        aria-label="Timeline"
        aria-valuetext={place}
        min={0}
        max={last}
        value={Math.max(0, position)}
        onChange={({ target }) => go(target.valueAsNumber)}
      />
      <IconButton
        small
        icon={ChevronRight}
        label="Later screen"
        disabled={position >= last}
        onClick={() => go(position + 1)}
      />
      <span className="hint runs-place">{place}</span>
    </>
  );
}

import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TimelineStep } from '@shared/runs/timeline';
import { IconButton } from '../ui';
import { selectStep, useRuns } from './store';

interface StepperProps {
  label: string;
  /** From 0 to `last`, or -1 for none. */
  position: number;
  last: number;
  place?: string;
  small?: boolean;
  go: (position: number) => void;
}

export function Stepper({ label, position, last, place, small, go }: StepperProps): ReactNode {
  const stepTo = (to: number): object => ({ small, disabled: to < 0 || to > last, onClick: () => go(to) });
  return (
    <>
      <IconButton icon={ChevronLeft} label="Earlier screen" {...stepTo(position - 1)} />
      <input
        className="grow"
        type="range"
        aria-label={label}
        aria-valuetext={place}
        max={last}
        value={Math.max(0, position)}
        onChange={({ target }) => go(target.valueAsNumber)}
      />
      <IconButton icon={ChevronRight} label="Later screen" {...stepTo(position + 1)} />
    </>
  );
}

/** Two stops for each step: the screen before it, and the screen after. */
export function Scrubber({ steps }: { steps: TimelineStep[] }): ReactNode {
  const selected = useRuns((state) => state.selected);
  const position = selected ? (selected.step.number - 1) * 2 + Number(selected.side === 'after') : -1;
  const place = selected
    ? `Step ${selected.step.number} of ${steps.length}, ${selected.side}`
    : 'Choose a step';
  const go = (stop: number): void => {
    const step = steps[Math.floor(stop / 2)];
    if (step) selectStep(step, stop % 2 ? 'after' : 'before');
  };
  return (
    <>
      <Stepper small label="Timeline" position={position} last={steps.length * 2 - 1} place={place} go={go} />
      <span className="hint runs-place">{place}</span>
    </>
  );
}

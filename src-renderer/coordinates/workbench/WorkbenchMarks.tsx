import type { ReactNode } from 'react';
import { gap } from '@shared/geometry/offset/mapping';
import { Dot, Tag } from '../../stage/shapes';
import { TraceMarks } from '../TraceMarks';
import { useWorkbench } from './store';

/** Readings are lettered, in the list and on the screen alike. */
export function letterOf(index: number): string {
  return String.fromCharCode(65 + index);
}

export function WorkbenchMarks({ tagged }: { tagged?: boolean }): ReactNode {
  const { result, stage } = useWorkbench();
  if (result?.kind === 'one') {
    const { trace, throughDp } = result;
    return (
      <>
        {throughDp && throughDp.error > 0 && (
          <Dot at={throughDp.input} tone="guess" name="through-dp" hollow />
        )}
        <TraceMarks trace={trace} stage={stage} tagged={tagged} />
      </>
    );
  }
  if (result?.kind !== 'all') return null;
  const landings = result.readings.flatMap(({ landing }, index) =>
    landing ? [{ at: landing.input, letter: letterOf(index) }] : [],
  );
  // Letters that would cover one another share a tag.
  const near = result.geometry.input.width / 12;
  const groupOf = (at: [number, number]): number => landings.findIndex((other) => gap(other.at, at) < near);
  return landings.map(({ at, letter }, index) => {
    const letters = landings.filter((other) => groupOf(other.at) === index).map((other) => other.letter);
    return (
      <g key={letter}>
        {tagged && <Dot at={at} tone="tap" name="reading" />}
        {letters.length > 0 && <Tag at={at} tone="tap" text={letters.join('')} centred={!tagged} />}
      </g>
    );
  });
}

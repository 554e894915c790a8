/** A run's events carry this computer's time and its log the device's, and this relates the two. */
import { type DeviceClock, millisecondsOf } from '@shared/logs';
import { parseLogLine } from './line-formats';
import { lineBreak } from './parse';
import { textSource } from './sources';

export interface LogPiece {
  /** When it was stored. */
  at: number;
  clock?: DeviceClock;
  text: string;
}

/** Without a reading of the clock: no line was stored before it was written, and the closest tells the most. */
function estimateLead(pieces: LogPiece[]): number {
  return pieces.reduce((lead, { at, text }) => {
    const time = parseLogLine(text.trimEnd().slice(-8192).split(lineBreak).at(-1) ?? '')?.time;
    return time ? Math.max(lead, millisecondsOf(time) - at) : lead;
  }, -Infinity);
}

/** `first` is where the period begins, also when nothing was logged in it. */
export async function locatePeriod(
  pieces: LogPiece[],
  { from, to }: { from: number; to: number },
): Promise<{ first: number; count: number; exact: boolean }> {
  const clock = pieces.find((piece) => piece.clock)?.clock;
  const lead = clock ? millisecondsOf(clock.time) - clock.at : estimateLead(pieces);
  let [first, count] = [0, 0];
  await textSource('the log', pieces.map(({ text }) => text).join('')).read(({ time }) => {
    const at = millisecondsOf(time ?? '') - lead;
    if (at < from) first += 1;
    else if (at <= to) count += 1;
  });
  return { first, count, exact: clock !== undefined };
}

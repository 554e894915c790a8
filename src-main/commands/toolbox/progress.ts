import { monotonicNow } from '@shared/clock';
import type { CommandContext } from '../command';

const quietMs = 250;

/** A transfer reports each of its chunks, which is too often for a terminal or the window. */
export function transferProgress(context: CommandContext): (text: string, fraction?: number) => void {
  let last = { text: '', at: 0 };
  return (text, fraction) => {
    if (text === last.text && fraction !== 1 && monotonicNow() - last.at < quietMs) return;
    last = { text, at: monotonicNow() };
    context.progress(fraction === undefined ? text : `${text} ${Math.floor(fraction * 100)}%`, fraction);
  };
}

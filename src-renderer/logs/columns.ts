/** Widths in characters. A column of width 0 is left out. */
export interface Columns {
  time: number;
  ids: number;
  tag: number;
  process: number;
  message: number;
}

/** From this width on the process columns leave 150 characters to the message, and are shown unasked. */
export const roomForProcess = 210;
const roomy = 240;
const narrow = 130;

/** A narrow pane gives up the milliseconds and the thread; the selected line still has them. */
export function columnsFor(room: number, withProcess: boolean): Columns {
  const [time, ids, tag, process] =
    room >= roomy ? [12, 11, 24, 30] : room >= narrow ? [12, 5, 16, 18] : [8, 5, room >= 100 ? 20 : 14, 12];
  const head = { time, tag, ids: withProcess ? ids : 0, process: withProcess ? process : 0 };
  // Each column is followed by a space, and so is the level's letter.
  const used = Object.values(head).reduce((sum, width) => sum + (width && width + 1), 2);
  return { ...head, message: Math.max(16, room - used) };
}

/** The end of a package's name tells more than its start. */
export function shorten(name: string, width: number): string {
  return name.length > width ? `…${name.slice(1 - width)}` : name;
}

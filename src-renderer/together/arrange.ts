import type { Size } from '@shared/geometry/spaces';

export const gap = 16;
/** A narrower tile could not hold its name and its buttons. */
export const leastWidth = 128;
/** Pictures get no lower than this. The stage scrolls instead. */
const leastHeight = 120;

/**
 * The greatest common height at which screens of these shapes (width ÷ height) fit the room, and the width to wrap
 * them at so that the rows are even. `captions` is the height that each tile needs besides its picture.
 */
export function arrange(shapes: number[], room: Size, captions: number): Size {
  const countRows = (height: number, width: number): number => {
    let [rows, left] = [0, 0];
    for (const shape of shapes) {
      const needed = Math.max(leastWidth, Math.ceil(shape * height)) + gap;
      if (needed > left) [rows, left] = [rows + 1, width + gap];
      left -= needed;
    }
    return rows;
  };
  const widest = Math.max(0, ...shapes);
  let height = Math.floor(Math.min(room.height - captions, room.width / widest));
  while (
    height > leastHeight &&
    countRows(height, room.width) * (height + captions + gap) - gap > room.height
  )
    height--;
  height = Math.max(leastHeight, height);
  const rows = countRows(height, room.width);
  let width = Math.floor(room.width);
  while (rows > 1 && width > widest * height && countRows(height, width - 1) === rows) width--;
  return { width, height };
}

import type { Pixels } from '../capture/pixels';
import { findFloating, findOverlap, printRows, type Overlap, type RowPrints } from './overlap';

/** Joins pictures of a scrolling screen. The first keeps its header and the last its footer. It paints on those it is given. */
export class Stitcher {
  readonly #strips: Uint8Array[] = [];
  #last: Pixels;
  readonly #prints: RowPrints[];
  /** The first row of the last picture that is not in a strip yet. */
  #from = 0;

  constructor(first: Pixels) {
    this.#last = first;
    this.#prints = [printRows(first)];
  }

  get screens(): number {
    return this.#strips.length + 1;
  }

  /** Adds the picture when it continues the last one. */
  add(next: Pixels, expectedShift: number): Overlap['kind'] {
    if (next.width !== this.#last.width || next.height !== this.#last.height) return 'unrelated';
    const rows = printRows(next);
    const overlap = findOverlap(this.#prints.at(-1) ?? [], rows, expectedShift);
    if (overlap.kind !== 'scrolled') return overlap.kind;
    this.#prints.push(rows);
    const rowBytes = next.width * 3;
    const [older, newer] = [this.#last.data.subarray(overlap.shift * rowBytes), next.data];
    for (const [from, to, isInNewer] of findFloating(this.#prints, overlap)) {
      const [covered, clear] = isInNewer ? [newer, older] : [older, newer];
      covered.set(clear.subarray(from * rowBytes, to * rowBytes), from * rowBytes);
    }
    const until = Math.max(this.#from, overlap.seam + overlap.shift);
    this.#strips.push(new Uint8Array(this.#rowsOfLast(until)));
    this.#from = until - overlap.shift;
    this.#last = next;
    return 'scrolled';
  }

  join(): Pixels {
    const { width, height } = this.#last;
    const data = Buffer.concat([...this.#strips, this.#rowsOfLast(height)]);
    return { data, width, height: data.length / (width * 3) };
  }

  #rowsOfLast(until: number): Uint8Array {
    const rowBytes = this.#last.width * 3;
    return this.#last.data.subarray(this.#from * rowBytes, until * rowBytes);
  }
}

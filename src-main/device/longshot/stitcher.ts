import { findOverlap, printRows, type Overlap, type Pixels, type RowPrints } from './overlap';

/** Joins pictures of a scrolling screen. The first keeps its header and the last its footer. */
export class Stitcher {
  readonly #strips: Uint8Array[] = [];
  #last: Pixels;
  #lastRows: RowPrints;
  /** The first row of the last picture that is not in a strip yet. */
  #from = 0;

  constructor(first: Pixels) {
    this.#last = first;
    this.#lastRows = printRows(first);
  }

  get screens(): number {
    return this.#strips.length + 1;
  }

  /** Adds the picture when it continues the last one. */
  add(next: Pixels, expectedShift: number): Overlap['kind'] {
    if (next.width !== this.#last.width || next.height !== this.#last.height) return 'unrelated';
    const rows = printRows(next);
    const overlap = findOverlap(this.#lastRows, rows, expectedShift);
    if (overlap.kind !== 'scrolled') return overlap.kind;
    const until = Math.max(this.#from, overlap.seam + overlap.shift);
    this.#strips.push(new Uint8Array(this.#rowsOfLast(until)));
    this.#from = until - overlap.shift;
    this.#last = next;
    this.#lastRows = rows;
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

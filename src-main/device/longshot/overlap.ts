import type { Pixels } from '../capture/pixels';

/** Each row/** Each row of a picture as the mean brightness of at least `columns` stretches of it. */
export type RowPrints = Uint8Array[];

/** Rows of the newer picture, without the last. */
type Rows = [from: number, to: number];

export type Overlap =
  | { kind: 'still' }
  | { kind: 'unrelated' }
  /** Row `seam` of the new picture shows what row `seam + shift` of the old one did. */
  | { kind: 'scrolled'; shift: number; seam: number; shared: Rows };

const columns = 128;
/** The right edge is left out, because the scroll bar moves there. */
const usedWidth = 0.96;
const tolerance = 6;
const maxSampledRows = 600;
/** Counted as misses, so that a few matching rows cannot beat a wide overlap with one floating button in it. */
const doubtRows = 10;
const minAgreement = 0.45;
/** A clock or a spinner changes no more of the rows than this. */
const stillShare = 0.12;

export function printRows({ data, width, height }: Pixels): RowPrints {
  const stretch = Math.max(1, Math.floor((width * usedWidth) / columns));
  const count = Math.floor((width * usedWidth) / stretch);
  return Array.from({ length: height }, (_, y) => {
    const row = new Uint8Array(count);
    for (let column = 0, at = y * width * 3; column < count; column++) {
      let sum = 0;
      for (const end = at + stretch * 3; at < end; at++) sum += data[at] ?? 0;
      row[column] = sum / (stretch * 3);
    }
    return row;
  });
}

function alike(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  if (!a || !b) return false;
  for (let at = 0; at < a.length; at++) if (Math.abs((a[at] ?? 0) - (b[at] ?? 0)) > tolerance) return false;
  return true;
}

/**
 * Finds how far the content moved up between two pictures. Rows that stayed in place, as sticky headers and
 * footers do, have no vote. `expected` only decides between equally good answers.
 */
export function findOverlap(before: RowPrints, after: RowPrints, expected: number): Overlap {
  const moved = after.map((row, y) => !alike(row, before[y]));
  const edges = after.flatMap((row, y) => (moved[y] && y > 0 && !alike(row, after[y - 1]) ? [y] : []));
  const voters = edges.filter((_, index) => index % Math.ceil(edges.length / maxSampledRows) === 0);

  let best = { score: 0, shift: 0, agreeing: [] as number[] };
  for (let shift = 1; shift < after.length; shift++) {
    const heard = voters.filter((y) => moved[y + shift]);
    const agreeing = heard.filter((y) => alike(after[y], before[y + shift]));
    const score =
      agreeing.length / (heard.length + doubtRows) - (0.01 * Math.abs(shift - expected)) / after.length;
    if (score > best.score) best = { score, shift, agreeing };
  }
  // The middle of the overlap is furthest from shadows and section headers.
  const seam = best.agreeing[best.agreeing.length >> 1];
  const shared: Rows = [best.agreeing[0] ?? 0, best.agreeing.at(-1) ?? 0];
  if (seam !== undefined && best.score >= minAgreement)
    return { kind: 'scrolled', shift: best.shift, seam, shared };
  return moved.filter(Boolean).length <= after.length * stillShare
    ? { kind: 'still' }
    : { kind: 'unrelated' };
}

/**
 * Where both pictures show the same part of the list and yet differ, something may float over it in one of them. That
 * stays in its place in all `pictures`, of which these are the last two, and stands out from the background.
 */
export function findFloating(
  pictures: RowPrints[],
  { shift, shared: [first, last] }: Extract<Overlap, { kind: 'scrolled' }>,
): Array<[...Rows, isInNewer: boolean]> {
  const [before = [], after = []] = pictures.slice(-2);
  const background = Buffer.concat(after).sort()[(after.length * (after[0]?.length ?? 0)) >> 1] ?? 0;
  const standsOut = (y: number, column: number): number => {
    const shade = after[y]?.[column] ?? 0;
    const stays = pictures.every((rows) => Math.abs((rows[y]?.[column] ?? 0) - shade) <= tolerance);
    return stays ? Math.abs(shade - background) : 0;
  };
  const found: ReturnType<typeof findFloating> = [];
  for (let y = first; y < last; y++) {
    const from = y;
    let lead = 0;
    for (; y < last && !alike(after[y], before[y + shift]); y++)
      for (const [column, shade] of after[y]?.entries() ?? [])
        if (Math.abs(shade - (before[y + shift]?.[column] ?? 0)) > tolerance)
          lead += standsOut(y, column) - standsOut(y + shift, column);
    if (lead !== 0) found.push([from, y, lead > 0]);
  }
  return found;
}

/** Which parts of a kept video its trees hold for. Pure, like `freshness.ts`, which judges the present. */
import type { Span, Veil } from '@shared/rewind';
import type { UiTree } from '@shared/tree/model';

const PASSING_MS = 400;

export interface Past<Input> {
  trees: UiTree[];
  /** When frames came that changed the picture. Nothing is known from `end` on. */
  changes: number[];
  end: number;
  lagMs: number;
  inputs: Input[];
}

export interface PastReading<Input> {
  tree: UiTree;
  /** Those from the start of the tree before to the end of this one. */
  inputs: Input[];
  /** The video that is of this very screen. Null if it changed while the tree was read, or within the video's lag. */
  still: Span | null;
  /** The video from the tree before to this one. */
  between: Span;
  /** The video before that, for which it cannot be told on which side of the tree before it lies. */
  around: Span;
}

export function judgePast<Input extends { at: number }>(past: Past<Input>): Array<PastReading<Input>> {
  const trees = past.trees.toSorted((a, b) => a.capturedAt - b.capturedAt);
  const shownBy = (tree: UiTree): number => tree.capturedAt + tree.durationMs + past.lagMs;
  return trees.map((tree, index) => {
    const { capturedAt, durationMs } = tree;
    const earlier = trees[index - 1];
    const around = { from: earlier?.capturedAt ?? 0, to: earlier ? shownBy(earlier) : 0 };
    const to = past.changes.find((at) => at > capturedAt) ?? past.end + 1;
    const from = past.changes.findLast((at) => at <= capturedAt) ?? 0;
    return {
      tree,
      inputs: past.inputs.filter(({ at }) => at >= around.from && at <= capturedAt + durationMs),
      still: to > shownBy(tree) ? { from, to } : null,
      between: { from: around.to, to },
      around: overlap(around, { from: 0, to }),
    };
  });
}

/** A tree is of a picture only if the video stands still between these two moments. Input ends the wait for its lag. */
export function spanToCompare(
  { at, durationMs }: { at: number; durationMs: number },
  { inputs, lagMs, end }: Pick<Past<{ at: number }>, 'inputs' | 'lagMs' | 'end'>,
): Span {
  const nextAt = inputs.find((input) => input.at > at)?.at ?? end;
  return { from: at, to: Math.max(at + durationMs, Math.min(at + durationMs + lagMs, nextAt)) };
}

/** What was seen from `start` on, and the last before it, which held until the next. */
export function stillHolding<Seen extends { at: number }>(seen: Seen[], start: number): Seen[] {
  const holding = seen.findLastIndex(({ at }) => at <= start);
  return seen.slice(Math.max(0, holding));
}

/** Whether a tree was overtaken so soon, as in a scroll, that nobody saw its screen. */
export function isPassing(tree: UiTree, next: UiTree, inputAt: number): boolean {
  return tree.capturedAt > inputAt && next.capturedAt - tree.capturedAt < PASSING_MS;
}

export function overlap(a: Span, b: Span): Span {
  return { from: Math.max(a.from, b.from), to: Math.min(a.to, b.to) };
}

/** The same veils with no two over one moment. Where they overlap, the first counts. */
export function flatten(veils: Veil[]): Veil[] {
  const edges = [...new Set(veils.flatMap(({ from, to }) => [from, to]))].sort((a, b) => a - b);
  return edges.slice(1).flatMap((to, index) => {
    const from = edges[index] ?? to;
    const first = veils.find((veil) => veil.from <= from && veil.to >= to);
    return first ? { from, to, areas: first.areas } : [];
  });
}

import type { Bounds } from '../geometry/spaces';
import { overlaps, union } from '../geometry/bounds';

interface Boxed {
  bounds: Bounds;
  order: number;
}

/** A run of items, with the box around them and the first and last of their orders. */
export interface BoxIndex<Item> {
  bounds: Bounds;
  first: number;
  last: number;
  items: Item[];
  halves: Array<BoxIndex<Item>>;
}

const LEAF = 8;

/** The items come in their order. Neighbours in a tree lie near each other, so halving them also halves the screen. */
export function indexBoxes<Item extends Boxed>(items: Item[]): BoxIndex<Item> {
  const middle = items.length >> 1;
  const halves = items.length > LEAF ? [items.slice(0, middle), items.slice(middle)].map(indexBoxes) : [];
  const isLeaf = halves.length === 0;
  return {
    bounds: union((isLeaf ? items : halves).map(({ bounds }) => bounds)),
    first: items[0]?.order ?? 0,
    last: items.at(-1)?.order ?? -1,
    items: isLeaf ? items.toReversed() : [],
    halves,
  };
}

/** At most `limit` items that overlap the box and have an order from `from` up to before `to`, the last first. */
export function boxesOver<Item extends Boxed>(
  index: BoxIndex<Item>,
  box: Bounds,
  { from, to, limit }: { from: number; to: number; limit: number },
): Item[] {
  const found: Item[] = [];
  const waiting = [index];
  for (let run = waiting.pop(); run && found.length < limit; run = waiting.pop()) {
    if (run.last < from || run.first >= to || !overlaps(run.bounds, box)) continue;
    waiting.push(...run.halves);
    for (const item of run.items)
      if (item.order >= from && item.order < to && overlaps(item.bounds, box)) found.push(item);
  }
  return found.slice(0, limit);
}

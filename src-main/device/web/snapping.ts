/**
 * Chromium moves a box's edges to whole layout pixels before it transforms it, and a frame's content likewise. No box that
 * it reports says so, and a zoom or a few frames make several pixels of it.
 */
import {
  applyMapping,
  compose,
  invert,
  type Mapping,
  type Pair,
  scaling,
  shifting,
  unchanged,
} from '@shared/geometry/offset/mapping';
import { type DomDocument, type DomNode, styleOf } from './dom';

/** A half is rounded up, and a transformed box is reported up to a 64th of a pixel too far out. */
const snapped = (length: number): number => Math.round(length + 1 / 50);

const numbersIn = (text: string): number[] =>
  text
    .split(/[(,\s]+/)
    .map(parseFloat)
    .filter(Number.isFinite);

/** From an element's border box to where its own `transform` puts that. Null for any other kind of transform. */
export function ownTransform(document: DomDocument, node: DomNode, unit: number): Mapping | null {
  const style = (name: Parameters<typeof styleOf>[2]): string => styleOf(document, node, name) || 'none';
  if ([style('rotate'), style('scale'), style('translate')].some((value) => value !== 'none')) return null;
  if (style('transform') === 'none') return unchanged;
  const [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0] = numbersIn(style('transform'));
  if (!style('transform').startsWith('matrix(') || a * d === b * c) return null;
  const [x = 0, y = 0] = numbersIn(style('transform-origin')).map((length) => length * unit);
  return compose([a, c, x + e * unit, b, d, y + f * unit], shifting(-x, -y));
}

export interface Painted {
  /** How far it is painted from its reported place. The mappings leave that out. */
  snap: Pair;
  /** From a square of side 1. */
  border: Mapping;
  /** From the pixels of a frame's viewport. */
  content: Mapping;
}

/** `reported` maps a square of side 1 to the border box and the content box. */
export function painted(transform: Mapping, reported: NonNullable<DomNode['shape']>): Painted {
  const [a, b, shiftX, d, e, shiftY] = transform;
  const [, , left, , , top] = reported.border;
  const snap: Pair = [snapped(left - shiftX) - (left - shiftX), snapped(top - shiftY) - (top - shiftY)];
  const fromCorner: Mapping = [a, b, left, d, e, top];
  // What was cut off its place counts for what is in it, unless it is scaled or turned.
  const [cutX, cutY] = a === 1 && e === 1 && b === 0 && d === 0 ? snap : [0, 0];
  const inside = (mapping: Mapping, corner: Pair): Pair => {
    const [x, y] = applyMapping(compose(invert(fromCorner), mapping), corner);
    return [snapped(x - cutX), snapped(y - cutY)];
  };
  return {
    snap,
    border: compose(fromCorner, scaling(...inside(reported.border, [1, 1]))),
    content: compose(fromCorner, shifting(...inside(reported.content, [0, 0]))),
  };
}

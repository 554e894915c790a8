/** Labelled controls of real screens. The tree supplies each question and its right answer. */
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { loadSharp } from '@main/device/images';
import { area, wholeScreen } from '@shared/geometry/bounds';
import { plainGeometry } from '@shared/geometry/display';
import type { Bounds } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import { decodeText } from '@shared/text';
import { findNode } from '@shared/tree/match';
import { fileTree } from '@shared/tree/model';
import { isReadable, tapOwner } from '@shared/tree/nodes';
import { parseTree } from '@shared/tree/parse';
import { captures } from '../support/captures';

export interface LocatingCase {
  screen: string;
  label: string;
  /** The label's own bounds, from whose centre the error is measured. */
  bounds: Bounds;
  /** Where a tap works. */
  control: Bounds;
  observation: Observation;
}

async function casesOf(path: string, count: number): Promise<LocatingCase[]> {
  const bytes = readFileSync(path);
  const { width, height } = await (await loadSharp())(bytes).metadata();
  const geometry = plainGeometry({ width, height });
  const tree = fileTree(parseTree(decodeText(readFileSync(path.replace(/\.\w+$/, '.xml')))));
  const screen = basename(path);
  const mime = path.endsWith('.png') ? 'image/png' : 'image/jpeg';
  const picture = { bytes, mime, size: geometry.input, source: 'file', capturedAt: 0, blank: null } as const;
  const observation = { id: screen, serial: 'file', at: 0, geometry, picture, tree, foreground: null };
  // A dump keeps the nodes that a keyboard hides.
  const lowest = screen.includes('keyboard') ? height / 2 : height;
  const usable = tree.nodes.flatMap((node) => {
    const { text: label, bounds } = node;
    const control = tapOwner(tree, node)?.bounds;
    if (!control || area(control) * 4 > area(wholeScreen(geometry.input))) return [];
    if (!isReadable(label) || label.length > 40 || bounds[3] > lowest) return [];
    const unique = tree.nodes.filter(({ text }) => text === label).length === 1;
    return unique && findNode(tree, { text: label }, geometry).outcome === 'match'
      ? [{ screen, label, bounds, control, observation }]
      : [];
  });
  // Evenly spread over the screen's document order.
  const taken = Math.min(count, usable.length);
  return Array.from(
    { length: taken },
    (_, index) => usable[Math.floor(((index + 0.5) * usable.length) / taken)]!,
  );
}

export async function locatingCases(perScreen: number) {
  return (
    await Promise.all(captures('screens', /\.(png|jpg)$/).map((path) => casesOf(path, perScreen)))
  ).flat();
}

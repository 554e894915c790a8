import { boundsSize } from '../geometry/bounds';
import { pixelsToDp } from '../geometry/display';
import type { Bounds, DisplayGeometry, Size } from '../geometry/spaces';
import { reach, visibleBounds } from '../tree/hit-test';
import type { UiNode, UiTree } from '../tree/model';
import { ancestorsOf, focusedField, isShown } from '../tree/nodes';
import { hasCentreOnly } from '../tree/parse-layout';
import { placementOf } from '../tree/placement';
import { isInBarOrKeyboard } from '../tree/windows';
import { inkIn, type Ink, type ScreenPixels } from './ink';

/** The screen that the rules judge, with the measurements that they share. */
export class Subject {
  readonly tree: UiTree;
  readonly geometry: DisplayGeometry | null;
  readonly pixels: ScreenPixels | null;
  readonly density: number | null;
  readonly #mayShowKeyboard: boolean;
  readonly #inks = new Map<UiNode, Ink | null>();

  constructor(tree: UiTree, geometry: DisplayGeometry | null, pixels: ScreenPixels | null) {
    this.tree = tree;
    this.geometry = geometry;
    this.pixels = pixels;
    this.density = geometry?.density ?? null;
    this.#mayShowKeyboard = pixels !== null && geometry?.systemAreas === null && focusedField(tree) !== null;
  }

  /** It is the app's own, and a person can see it. */
  shows(node: UiNode): boolean {
    return (
      isShown(node) &&
      !hasCentreOnly(node) &&
      !isInBarOrKeyboard(this.tree, node) &&
      reach(this.tree, node, this.geometry).state === 'free'
    );
  }

  /** A saved dump does not say whether the keyboard is open. With a focused field it may cover the lower half. */
  mayBeUnderKeyboard(node: UiNode): boolean {
    const { geometry } = this;
    return this.#mayShowKeyboard && geometry !== null && node.bounds[1] > geometry.input.height / 2;
  }

  visible(node: UiNode): Bounds {
    return visibleBounds(this.tree, node, this.geometry);
  }

  /** Null when nothing is drawn there, and undefined without a picture. */
  ink(node: UiNode): Ink | null | undefined {
    if (this.pixels && !this.#inks.has(node)) this.#inks.set(node, inkIn(this.pixels, this.visible(node)));
    return this.#inks.get(node);
  }

  sizeInDp(node: UiNode): Size | null {
    if (this.density === null) return null;
    const { width, height } = boundsSize(node.bounds);
    return {
      width: Math.round(pixelsToDp(width, this.density)),
      height: Math.round(pixelsToDp(height, this.density)),
    };
  }

  isInPage(node: UiNode): boolean {
    return placementOf(this.tree, node).inWebView;
  }

  /** Half scrolled out of a list, a row reports only the part that shows: it ends where the list does. */
  isCutByList(node: UiNode, axis: 'width' | 'height'): boolean {
    const [start, end] = axis === 'width' ? ([0, 2] as const) : ([1, 3] as const);
    return ancestorsOf(this.tree, node).some(
      ({ scrollable, bounds }) =>
        scrollable && (bounds[start] === node.bounds[start]) !== (bounds[end] === node.bounds[end]),
    );
  }
}

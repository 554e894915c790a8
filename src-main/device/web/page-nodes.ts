/** Turns a captured page into nodes of the tree, in input pixels. */
import { area, boundsSize, intersect } from '@shared/geometry/bounds';
import {
  boxWithin,
  cssMapping,
  mapBox,
  ontoBox,
  type PageGeometry,
  pageGeometry,
} from '@shared/geometry/css';
import { compose, invert, type Mapping, scaling, shifting, unchanged } from '@shared/geometry/offset/mapping';
import type { Bounds } from '@shared/geometry/spaces';
import type { UiNode } from '@shared/tree/model';
import type { WebElement } from '@shared/tree/web/model';
import { type DomDocument, type DomNode, isFrame, styleOf } from './dom';
import type { PageCapture } from './page-session';
import { isTransformed, type Meaning, roleOf, safeAttributes, Semantics } from './semantics';
import { ownTransform, painted, type Painted } from './snapping';

export interface PageNodes {
  /** In document order. Indexes, parents and depths count within the page. */
  nodes: UiNode[];
  geometry: PageGeometry;
  scrolls: boolean;
  unreadFrames: number;
}

/** One document as it lies on the screen. Boxes without "input" in their name are in its own layout pixels. */
interface Stage {
  document: DomDocument;
  semantics: Semantics;
  toInput: Mapping;
  /** What `DOM.getBoxModel` does to this document's directions, which are those of its process's outermost frame. */
  toModel: Mapping;
  inputClip: Bounds | null;
  /** Its layers lie from `layer` to `layer + layerSpan`. */
  layer: number;
  layerSpan: number;
  hasFocus: boolean;
}

/** What an element passes on to those inside it. */
interface Inherited {
  parent: UiNode | null;
  /** An element that is positioned escapes the clipping of ancestors that are not. */
  clips: { flow: Bounds | null; absolute: Bounds | null; fixed: Bounds | null };
  transformed: boolean;
  transparent: boolean;
  disabled: boolean;
  spokenFor: Meaning['speaksFor'];
}

const NOWHERE: Bounds = [0, 0, 0, 0];
const SQUARE: Bounds = [0, 0, 1, 1];
const DEEPEST = 400;

const rounded = (box: Bounds): Bounds => [
  Math.round(box[0]) + 0,
  Math.round(box[1]) + 0,
  Math.round(box[2]) + 0,
  Math.round(box[3]) + 0,
];
const isTurned = (mapping: Mapping): boolean => Math.abs(mapping[1]) + Math.abs(mapping[3]) > 1e-3;
const overflows = ({ viewport, contentSize }: DomDocument): boolean =>
  contentSize.height > viewport.height + 1 || contentSize.width > viewport.width + 1;

/** Whether nothing shows through it. A picture may be clear in places, and counts only for touches. */
function isOpaque({ tag }: DomNode, style: (name: 'background-color' | 'opacity') => string): boolean {
  const [, alpha = 1] = /(?:^rgba.*,|\/) ([\d.]+)\)$/.exec(style('background-color')) ?? [];
  return tag !== '#text' && tag !== '::backdrop' && Number(alpha) * Number(style('opacity')) > 0.9;
}

/** The boxes of the lines of text in an element. */
function linesOf(node: DomNode): Bounds[] {
  return node.tag === '#text' ? (node.lines ?? (node.box ? [node.box] : [])) : node.children.flatMap(linesOf);
}

function reachesBeyond(node: DomNode, [left, top, right, bottom]: Bounds): boolean {
  return node.children.some(
    (child) =>
      (child.box &&
        (child.box[0] < left - 1 ||
          child.box[1] < top - 1 ||
          child.box[2] > right + 1 ||
          child.box[3] > bottom + 1)) ||
      reachesBeyond(child, [left, top, right, bottom]),
  );
}

class Builder {
  readonly nodes: UiNode[] = [];
  unreadFrames = 0;
  readonly #package: string;
  readonly #unit: number;
  readonly #largeArea: number;

  constructor(packageName: string, unit: number, view: Bounds) {
    this.#package = packageName;
    this.#unit = unit;
    this.#largeArea = area(view) / 2;
  }

  addDocument(
    stage: Omit<Stage, 'semantics'>,
    outer: Pick<Inherited, 'parent' | 'transparent'>,
    clip: Bounds | null,
  ): void {
    const { document } = stage;
    const whole = { ...stage, semantics: new Semantics(document) };
    const clips = { flow: clip, absolute: clip, fixed: clip };
    for (const child of document.root.children)
      this.#add(whole, child, { ...outer, clips, transformed: false, disabled: false, spokenFor: null });
  }

  #add(outer: Stage, node: DomNode, inherited: Inherited): void {
    const { document, semantics } = outer;
    // Most nodes are text that an element has taken over.
    if (node.tag === '#text' && (inherited.spokenFor || !semantics.hasText(node))) return;
    const style = (name: Parameters<typeof styleOf>[2]): string => styleOf(document, node, name);
    const { parent, spokenFor } = inherited;
    const isText = node.tag === '#text';
    // A text node reports its parent's style.
    const position = isText ? 'static' : style('position');
    const isOutOfFlow = position === 'absolute' || position === 'fixed';
    if ((node.tag.startsWith('::') && !isOutOfFlow) || (parent?.depth ?? 0) > DEEPEST) return;

    const transforms = !isText && isTransformed(document, node);
    const transformed = inherited.transformed || transforms;
    const clip = inherited.clips[isOutOfFlow ? position : 'flow'];
    const shape = node.box && node.shape && this.#shapeOf(outer, node.shape, node.box);
    const paint =
      (transforms || shape) && !inherited.transformed ? this.#painted(document, node, shape) : null;
    const border = paint?.border ?? shape?.border;
    // Chromium paints at whole layout pixels, which under an ancestor's transform are not the document's.
    const box =
      paint && transforms
        ? mapBox(paint.border, SQUARE)
        : node.box && (transformed ? node.box : rounded(node.box));
    const snapped = paint && { ...outer, toInput: compose(outer.toInput, shifting(...paint.snap)) };
    const stage = (transforms && snapped) || outer;
    const { toInput } = stage;
    const place = (part: Bounds | null): Bounds | null => {
      const local = part && clip && intersect(part, clip);
      return local && stage.inputClip && intersect(rounded(mapBox(toInput, local)), stage.inputClip);
    };
    const isVisible = style('visibility') === 'visible';
    // A box around a box that is turned again would be too large.
    const outline =
      border && isTurned(border) ? mapBox(compose(toInput, border), SQUARE) : box && mapBox(toInput, box);
    const whole = outline ? rounded(outline) : NOWHERE;
    const visible = isVisible ? intersect(place(box) ?? NOWHERE, whole) : null;
    const touch = visible && box && this.#touchArea(stage, node, border ?? null, box, place);

    const role = roleOf(node);
    const meaning = semantics.meaningOf(node, role, area(whole) > this.#largeArea);
    // A checkbox or a file input is often made transparent over its own picture.
    const transparent =
      inherited.transparent || (!isText && node.tag !== 'input' && style('opacity') === '0');
    const isSpokenFor = spokenFor === 'all' || (spokenFor === 'formatting' && semantics.isFormatting(node));
    const isUnseen = !box || !isVisible || transparent;
    const web: WebElement = {
      tag: node.tag,
      role,
      attributes: safeAttributes(node),
      layer: stage.layer + (stage.layerSpan * (node.paintOrder + 1)) / (document.topPaintOrder + 2),
      solid: visible !== null && style('pointer-events') !== 'none' && node.attributes.inert === undefined,
    };
    if (visible && !transparent && isOpaque(node, style)) web.opaque = true;
    if (touch) web.touch = touch;
    if (isHost(node)) web.host = true;
    if (node.parent?.tag === 'slot' && node.parent.shadow && !node.shadow) web.slotted = true;
    const hasFocus = stage.hasFocus && document.focused === node;
    const added: UiNode = {
      index: this.nodes.length,
      parent: parent?.index ?? null,
      depth: parent ? parent.depth + 1 : 0,
      package: this.#package,
      bounds: visible ?? (isVisible ? whole : NOWHERE),
      scrollable: false,
      text: isSpokenFor || isUnseen ? '' : meaning.text,
      desc: isUnseen ? '' : meaning.desc,
      hint: isUnseen ? '' : meaning.hint,
      id: meaning.id,
      class: meaning.class,
      clickable: meaning.clickable,
      longClickable: false,
      checkable: meaning.checkable,
      checked: meaning.checked,
      enabled: meaning.enabled && !inherited.disabled,
      focusable: meaning.focusable,
      focused: hasFocus && node.tag !== 'body' && !isFrame(node),
      selected: meaning.selected,
      password: meaning.password,
      extra: visible && touch !== false ? {} : { 'visible-to-user': 'false' },
      web,
    };
    this.nodes.push(added);

    if (isFrame(node) && box && isVisible) {
      const owner = { added, web, hasFocus, transparent, clip };
      if (node.content && shape)
        this.#addFrame(snapped ?? stage, node.content, shape.content, paint?.content, owner);
      else if (visible) this.unreadFrames++;
      return;
    }
    // What is not displayed stays, without its text, so that a selector counts as it would in the page.
    if (node.children.length === 0 || node.tag === 'head') return;
    const flow = box ? this.#clipInside(document, node, box, clip) : clip;
    added.scrollable =
      box !== null &&
      flow !== clip &&
      /auto|scroll/.test(style('overflow-x') + style('overflow-y')) &&
      reachesBeyond(node, box);
    const inner: Inherited = {
      parent: added,
      clips: {
        flow,
        absolute: transforms || (box && position !== 'static') ? flow : inherited.clips.absolute,
        fixed: transforms ? flow : inherited.clips.fixed,
      },
      transformed,
      transparent,
      disabled: !added.enabled,
      spokenFor: spokenFor === 'all' ? 'all' : (meaning.speaksFor ?? spokenFor),
    };
    for (const child of node.children) this.#add(stage, child, inner);
  }

  /** Null for an element that is turned or mirrored, and whose shape was not asked for. */
  #painted(document: DomDocument, node: DomNode, shape: DomNode['shape'] | null): Painted | null {
    const transform = ownTransform(document, node, this.#unit);
    if (!transform || !node.box) return null;
    if (shape) return painted(transform, shape);
    const border = ontoBox(SQUARE, node.box);
    const isUpright = !isTurned(transform) && transform[0] > 0 && transform[4] > 0;
    return isUpright ? painted(transform, { border, content: border }) : null;
  }

  /** The quads' unit and origin differ between versions of Chromium, so only their shape is taken. */
  #shapeOf({ toModel }: Stage, shape: NonNullable<DomNode['shape']>, box: Bounds): DomNode['shape'] {
    if (area(box) === 0) return undefined;
    const back = invert(toModel);
    const fit = compose(ontoBox(mapBox(compose(back, shape.border), SQUARE), box), back);
    return { border: compose(fit, shape.border), content: compose(fit, shape.content) };
  }

  /** Null where the element fills its bounds, and false where no part that it surely fills is shown. */
  #touchArea(
    { document, toInput, inputClip }: Stage,
    node: DomNode,
    shape: Mapping | null,
    box: Bounds,
    place: (part: Bounds) => Bounds | null,
  ): Bounds | false | null {
    if (node.tag === '#text' || styleOf(document, node, 'display') === 'inline') {
      const lines = linesOf(node);
      if (lines.some((line) => line[1] >= ((lines[0]?.[1] ?? 0) + (lines[0]?.[3] ?? 0)) / 2))
        return lines.map((line) => place(line) ?? NOWHERE).reduce((a, b) => (area(b) > area(a) ? b : a));
    }
    const local = shape && isTurned(shape) ? boxWithin(shape, SQUARE) : null;
    if (!isTurned(toInput)) return local && (place(local) ?? false);
    const shown = place(local ?? box);
    return (shown && inputClip && intersect(rounded(boxWithin(toInput, local ?? box)), shown)) ?? false;
  }

  #clipInside(document: DomDocument, node: DomNode, box: Bounds, clip: Bounds | null): Bounds | null {
    const cuts = (each: DomNode | null, axis: 'x' | 'y'): boolean =>
      each !== null && !['', 'visible'].includes(styleOf(document, each, `overflow-${axis}`));
    const [across, down] = [cuts(node, 'x'), cuts(node, 'y')];
    // The root's overflow, or else the body's, is the viewport's.
    const isViewport =
      node.tag === 'html' || (node.tag === 'body' && !cuts(node.parent, 'x') && !cuts(node.parent, 'y'));
    if (!clip || !(across || down) || isViewport || styleOf(document, node, 'display') === 'inline')
      return clip;
    const [top = 0, right = top, bottom = top, left = right] = styleOf(document, node, 'border-width')
      .split(' ')
      .map((width) => (parseFloat(width) || 0) * this.#unit);
    return intersect(clip, [
      across ? box[0] + left : clip[0],
      down ? box[1] + top : clip[1],
      across ? box[2] - right : clip[2],
      down ? box[3] - bottom : clip[3],
    ]);
  }

  #addFrame(
    outer: Stage,
    document: DomDocument,
    content: Mapping,
    paintedAt: Mapping | undefined,
    owner: { added: UiNode; web: WebElement; hasFocus: boolean; transparent: boolean; clip: Bounds | null },
  ): void {
    const { width, height } = document.viewport;
    if (width * height === 0) return;
    const { added, web, hasFocus, transparent, clip } = owner;
    const stretched = compose(content, scaling(1 / width, 1 / height));
    // A frame's size is rounded, which is no reason to stretch what is in it.
    const drawn = boundsSize(mapBox(content, SQUARE));
    const isPlain =
      !isTurned(stretched) &&
      Math.abs(drawn.width - width) < 1.5 &&
      Math.abs(drawn.height - height) < 1.5 &&
      stretched[0] > 0 &&
      stretched[4] > 0;
    const placed = paintedAt ?? (isPlain ? shifting(stretched[2], stretched[5]) : stretched);
    const toClient = compose(
      scaling(1 / this.#unit),
      shifting(-outer.document.scroll[0], -outer.document.scroll[1]),
    );
    web.frame = compose(toClient, compose(placed, scaling(this.#unit)));
    added.scrollable = overflows(document);
    const [x, y] = document.scroll;
    const local = clip && intersect(mapBox(placed, [0, 0, width, height]), clip);
    this.addDocument(
      {
        document,
        toInput: compose(outer.toInput, compose(placed, shifting(-x, -y))),
        toModel: document.strings === outer.document.strings ? compose(outer.toModel, placed) : unchanged,
        inputClip:
          local && outer.inputClip && intersect(rounded(mapBox(outer.toInput, local)), outer.inputClip),
        layer: web.layer,
        layerSpan: outer.layerSpan / (outer.document.topPaintOrder + 2),
        hasFocus,
      },
      { parent: added, transparent },
      [x, y, x + width, y + height],
    );
  }
}

/** A snapshot says which nodes are in a shadow root, and not in whose. Inside one, a custom element is taken for a host. */
function isHost({ tag, shadow, children }: DomNode): boolean {
  return tag !== 'slot' && (!shadow || tag.includes('-')) && children.some((child) => child.shadow);
}

/** `view` is the whole WebView, and `shown` the part of it that is on the screen. */
export function pageNodes(
  { document, visual, unit }: PageCapture,
  view: Bounds,
  shown: Bounds,
  packageName: string,
): PageNodes {
  const [x, y] = document.scroll;
  const geometry = pageGeometry(view, visual, [x / unit, y / unit]);
  const toInput = compose(
    cssMapping({ page: geometry, frames: [] }),
    compose(scaling(1 / unit), shifting(-x, -y)),
  );
  const builder = new Builder(packageName, unit, view);
  const stage = {
    document,
    toInput,
    toModel: unchanged,
    inputClip: intersect(view, shown),
    layer: 0,
    hasFocus: true,
  };
  builder.addDocument(
    { ...stage, layerSpan: document.topPaintOrder + 2 },
    { parent: null, transparent: false },
    mapBox(invert(toInput), view),
  );
  const scrolls = overflows(document) || visual.clientHeight * unit < document.viewport.height - 1;
  return { nodes: builder.nodes, geometry, scrolls, unreadFrames: builder.unreadFrames };
}

/**
 * What can lie over a node. A tree does not say what is opaque, so bars and pages are told from transparent
 * overlays by their shape and by what they hold.
 */
import { area, boundsSize, centre, clip, overlaps, union } from '../geometry/bounds';
import type { Bounds } from '../geometry/spaces';
import { boxesOver, indexBoxes } from './box-index';
import { perTree, takesTaps, tapOwner, type Nodes } from './nodes';
import { hasCentreOnly } from './parse-layout';
import { holds, isLabel, placementsOf, type Placement } from './placement';

/** Under a control a node may still be seen. Under a bar it is out of sight for now, and under a page it is gone. */
export type Effect = 'takes-touch' | 'covers' | 'replaces';

export interface Cover {
  /** In a web page, a `sheet` hides what lies under it, and a `shield` is clear and only keeps touches from it. */
  kind: 'window' | 'control' | 'bar' | 'page' | 'sheet' | 'shield';
  placed: Placement;
  bounds: Bounds;
  order: number;
  /** What it does to a node that is drawn before it. */
  effectOn: (lower: Placement) => Effect | null;
}

const BAR_CLASS = /(?:Toolbar|AppBarLayout|ActionBar\w*|BottomAppBar|BottomNavigationView)$/;
const BAR_ID = /(?:^|[/_])(?:tool_?bar|app_?bar|action_bar)(?:_layout|_container)?$/i;
/** The share of a window's height, at its top and at its bottom, in which bars begin. */
const EDGE = 0.15;
/** How many of a page's labels are held against those under it. */
const LABELS_COMPARED = 200;
/** Keeps the work for one node bounded, however many others lie over it. */
export const COVERS_READ = 64;

const share = (part: Bounds, whole: Bounds): number => area(clip(part, whole)) / area(whole);
const hasContent = ({ labels, controls }: Placement): boolean => labels + controls > 0;
const innerLabels = (placed: Placement): number => placed.labels - Number(isLabel(placed));

/** Half of its window or more. */
export function isLarge({ bounds, root }: Placement): boolean {
  return share(bounds, root.bounds) >= 0.5;
}

/** The ancestor of `lower`, or itself, that is a sibling of `upper` or of one of its ancestors. */
function branchOf(lower: Placement, upper: Placement): Placement {
  let branch = lower;
  while (branch.parent && !holds(branch.parent, upper)) branch = branch.parent;
  return branch;
}

function windowCover(placed: Placement): Cover | null {
  const { window } = placed.node;
  if (!window) return null;
  const isEmpty = !hasContent(placed) && !window.unread;
  if (isEmpty && (window.kind === 'system' || window.kind === 'app')) return null;
  const effectOn = ({ root }: Placement): Effect =>
    window.kind === 'app' && share(window.bounds, root.bounds) > 0.85 ? 'replaces' : 'covers';
  return { kind: 'window', placed, bounds: window.bounds, order: placed.order, effectOn };
}

function controlCover(placed: Placement): Cover | null {
  const { node, bounds, order } = placed;
  if (!takesTaps(node) || hasCentreOnly(node)) return null;
  return { kind: 'control', placed, bounds, order, effectOn: () => 'takes-touch' };
}

/** A toolbar, a tab bar, a sticky header or a low sheet: as wide as its window, and at the top or the bottom of it. */
function isBar(placed: Placement): boolean {
  const { node, parent, bounds, root, children, labels, controls } = placed;
  if (!parent || isLarge(placed)) return false;
  if (BAR_CLASS.test(node.class) || BAR_ID.test(node.id)) return true;
  const { width, height } = boundsSize(root.bounds);
  const isAtEdge = bounds[1] - root.bounds[1] < EDGE * height || root.bounds[3] - bounds[3] < EDGE * height;
  if (!isAtEdge || boundsSize(bounds).width < 0.9 * width || !isLarge(parent)) return false;
  if (children.length === 0 || !hasContent(placed)) return false;
  if (controls !== 1 || takesTaps(node)) return true;
  // A transparent strip that only places a floating button.
  let only = placed;
  while (!takesTaps(only.node)) only = only.children.find((child) => child.controls > 0) ?? only;
  return only.labels < labels || boundsSize(only.bounds).width > width / 2;
}

function barCover(placed: Placement): Cover | null {
  if (!isBar(placed)) return null;
  const { bounds, order, list } = placed;
  const effectOn = (lower: Placement): Effect | null => {
    // A row that has scrolled to the edge is no bar to what lies outside its list.
    if (list && !holds(list, lower)) return null;
    // A title that is centred behind a row of buttons is a part of the same bar.
    return !lower.list && share(bounds, branchOf(lower, placed).bounds) === 1 ? null : 'covers';
  };
  return { kind: 'bar', placed, bounds, order, effectOn };
}

interface Page {
  bounds: Bounds;
  /** What it holds, below the wrappers that fill it. */
  pieces: Placement[];
  /** It is clickable all over, and has labels on that. */
  hasBacking: boolean;
  /** It fills its place as no banner, snackbar or floating button does. */
  isFilled: boolean;
}

function readPage(placed: Placement): Page {
  let inner = placed;
  let hasBacking = false;
  for (;;) {
    hasBacking ||= takesTaps(inner.node) && innerLabels(inner) > 0;
    const [only, second] = inner.children.filter(hasContent);
    if (!only || second || !isLarge(only) || hasBacking) break;
    inner = only;
  }
  const piecesOf = (each: Placement): Placement[] =>
    each.children.filter(hasContent).flatMap((child) => (isLarge(child) ? piecesOf(child) : child));
  const pieces = piecesOf(inner);
  const { bounds } = inner;
  const { width, height } = boundsSize(bounds);
  const isCentral = (piece: Placement): boolean => {
    const down = (centre(piece.bounds).y - bounds[1]) / height;
    return down > EDGE && down < 0.8 && boundsSize(piece.bounds).width > 0.2 * width;
  };
  const firstBottom = pieces.reduce((least, piece) => Math.min(least, piece.bounds[3]), Infinity);
  const hasRows = pieces.some((piece) => piece.bounds[1] >= firstBottom);
  const isFilled = hasRows && (hasBacking || pieces.some(isCentral));
  return { bounds, pieces, hasBacking, isFilled };
}

/** The labels that do not scroll, and so never pass under anything. */
function fixedLabels(placed: Placement, found: Bounds[] = []): Bounds[] {
  if (placed.labels === 0 || placed.node.scrollable || found.length >= LABELS_COMPARED) return found;
  if (isLabel(placed) && !isLarge(placed)) found.push(placed.bounds);
  for (const child of placed.children) fixedLabels(child, found);
  return found;
}

function pageEffect(page: Page, placed: Placement, under: Placement): Effect | null {
  const { bounds, pieces, hasBacking, isFilled } = page;
  const older = fixedLabels(under);
  const collides = (label: Bounds): boolean =>
    older.some((other) => area(clip(label, other)) * 2 > Math.min(area(label), area(other)));
  // No screen draws text on text, so a label with no box of its own has the page behind it.
  const bare = pieces.filter((piece) => piece.children.length === 0 && !takesTaps(piece.node));
  const isOpaque = isFilled || bare.slice(0, LABELS_COMPARED).some((piece) => collides(piece.bounds));
  if (!isOpaque) return hasBacking ? 'covers' : null;
  if (!isLarge(under) && !hasBacking) {
    // A column may fill the screen and leave room for a top bar that comes before it.
    const isAmong = !isBar(under) && overlaps(under.bounds, union(pieces.map((piece) => piece.bounds)));
    if (!isAmong && !fixedLabels(placed).some(collides)) return null;
  }
  return share(bounds, placed.root.bounds) > 0.8 ? 'replaces' : 'covers';
}

/** In a WebView the order of the nodes says nothing of what is on top. */
function pageCover(placed: Placement): Cover | null {
  const { parent, order } = placed;
  if (!parent || placed.inWebView || !isLarge(placed) || innerLabels(placed) === 0) return null;
  if (parent.children[0] === placed) return null;
  const page = readPage(placed);
  const effects = new Map<Placement, Effect | null>();
  const effectOn = (lower: Placement): Effect | null => {
    if (!holds(parent, lower)) return null;
    const under = branchOf(lower, placed);
    if (!effects.has(under)) effects.set(under, pageEffect(page, placed, under));
    return effects.get(under) ?? null;
  };
  return { kind: 'page', placed, bounds: page.bounds, order, effectOn };
}

/** Chromium says what is on top and what is opaque, so nothing is told from shapes here. */
function elementCovers(tree: Nodes, placed: Placement): Cover[] {
  const { node, bounds, parent, level: order } = placed;
  if (!node.web || area(bounds) === 0) return [];
  const { solid, opaque, touch } = node.web;
  const outer = parent?.node.web;
  const isPartOfParent = parent?.level === order && share(bounds, parent.bounds) === 1;
  const isApart = (lower: Placement): boolean => !holds(lower, placed) && !holds(placed, lower);
  const takesTouch = (lower: Placement): Effect | null => {
    const owner = tapOwner(tree, node);
    return isApart(lower) && (!owner || owner !== tapOwner(tree, lower.node)) ? 'takes-touch' : null;
  };
  const covers: Cover[] = [];
  if (solid && takesTaps(node)) covers.push({ kind: 'control', placed, bounds, order, effectOn: takesTouch });
  else if (solid && !(isPartOfParent && outer?.solid))
    covers.push({ kind: 'shield', placed, bounds: touch ?? bounds, order, effectOn: takesTouch });
  if (opaque && !(isPartOfParent && outer?.opaque)) {
    const effectOn = (lower: Placement): Effect | null => (isApart(lower) ? 'covers' : null);
    covers.push({ kind: 'sheet', placed, bounds: touch ?? bounds, order, effectOn });
  }
  return covers;
}

const indexOf = perTree((tree) => {
  const covers = placementsOf(tree).flatMap((placed) =>
    placed.page
      ? elementCovers(tree, placed)
      : (area(placed.bounds) > 0 ? [controlCover, barCover, pageCover, windowCover] : [windowCover]).flatMap(
          (read) => read(placed) ?? [],
        ),
  );
  covers.sort((a, b) => a.order - b.order);
  return {
    all: indexBoxes(covers),
    opaque: indexBoxes(covers.filter(({ kind }) => kind !== 'control' && kind !== 'shield')),
  };
});

/** What overlaps the box and is drawn within the span of orders, the topmost first. */
export function coversOver(
  tree: Nodes,
  which: 'all' | 'opaque',
  box: Bounds,
  from = 0,
  to = Infinity,
): Cover[] {
  return boxesOver(indexOf(tree)[which], box, { from, to, limit: COVERS_READ });
}

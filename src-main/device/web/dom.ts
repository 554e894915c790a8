/** Unpacks `DOMSnapshot.captureSnapshot`, which runs no script and sees into closed shadow roots and frames. */
import type { Protocol } from 'devtools-protocol';
import type { Mapping, Pair } from '@shared/geometry/offset/mapping';
import type { Bounds, Size } from '@shared/geometry/spaces';

/** Chromium refuses a property that it does not know. */
export const OLD_STYLES = [
  'display',
  'visibility',
  'opacity',
  'pointer-events',
  'position',
  'overflow-x',
  'overflow-y',
  'cursor',
  'background-color',
  'transform',
  'transform-origin',
  'border-width',
  '-webkit-text-security',
] as const;
/** From Chromium 104. */
export const STYLES = [...OLD_STYLES, 'rotate', 'scale', 'translate'] as const;

const STYLE_COLUMNS = Object.fromEntries(STYLES.map((name, column) => [name, column]));
const [ELEMENT, TEXT, DOCUMENT] = [1, 3, 9];

/**
 * Lengths are Chromium's layout pixels, from the corner of the node's document. On a phone those are physical
 * pixels at a zoom of 1, and under emulation CSS pixels.
 */
export interface DomNode {
  backendId: number;
  /** In lower case; `#text`, `#document`, or a pseudo-element such as `::after`. */
  tag: string;
  attributes: Record<string, string>;
  parent: DomNode | null;
  children: DomNode[];
  /** Null for what is not laid out. */
  box: Bounds | null;
  /** Indexes of the document's strings, in the order of `STYLES`. */
  styles: number[];
  paintOrder: number;
  /** What a text node shows, or what a field holds. */
  text: string;
  /** The boxes of a text node's lines, where it has several. */
  lines?: Bounds[];
  listens?: boolean;
  checked?: boolean;
  shadow?: 'open' | 'closed';
  content?: DomDocument;
  /** Where it is really drawn: from a square of side 1 to its border box, and to its content box. */
  shape?: { border: Mapping; content: Mapping };
}

export interface DomDocument {
  url: string;
  title: string;
  root: DomNode;
  nodes: DomNode[];
  strings: string[];
  scroll: Pair;
  viewport: Size;
  contentSize: Size;
  topPaintOrder: number;
  focused: DomNode | null;
}

export function styleOf({ strings }: DomDocument, node: DomNode, name: (typeof STYLES)[number]): string {
  return strings[node.styles[STYLE_COLUMNS[name] ?? -1] ?? -1] ?? '';
}

export const isFrame = ({ tag }: DomNode): boolean => tag === 'iframe' || tag === 'frame';

const toBounds = ([x = 0, y = 0, width = 0, height = 0]: number[] = []): Bounds => [
  x,
  y,
  x + width,
  y + height,
];

function unpack(
  snapshot: Protocol.DOMSnapshot.DocumentSnapshot,
  strings: string[],
): DomDocument & { all: DomNode[] } {
  const { nodes: table, layout, textBoxes } = snapshot;
  const string = (index = -1): string => strings[index] ?? '';
  const tags = new Map<number | undefined, string>();
  const all: DomNode[] = [];
  const nodes: DomNode[] = [];
  for (const [index, type] of (table.nodeType ?? []).entries()) {
    const name = table.nodeName?.[index];
    if (!tags.has(name)) tags.set(name, string(name).toLowerCase());
    const pairs = table.attributes?.[index] ?? [];
    const attributes: Record<string, string> = {};
    for (let at = 0; at < pairs.length; at += 2) attributes[string(pairs[at])] = string(pairs[at + 1]);
    const parent = all[table.parentIndex?.[index] ?? -1] ?? null;
    const node: DomNode = {
      backendId: table.backendNodeId?.[index] ?? 0,
      tag: tags.get(name) ?? '',
      attributes,
      parent,
      children: [],
      box: null,
      styles: [],
      paintOrder: 0,
      text: type === TEXT ? string(table.nodeValue?.[index]) : '',
    };
    all.push(node);
    if (type !== ELEMENT && type !== TEXT && type !== DOCUMENT) continue;
    nodes.push(node);
    parent?.children.push(node);
  }

  let topPaintOrder = 0;
  for (const [row, index] of layout.nodeIndex.entries()) {
    const node = all[index];
    // A pseudo-element's further rows are its generated content.
    if (!node || node.box) continue;
    node.box = toBounds(layout.bounds[row]);
    node.styles = layout.styles[row] ?? [];
    node.paintOrder = layout.paintOrders?.[row] ?? 0;
    topPaintOrder = Math.max(topPaintOrder, node.paintOrder);
    // `::first-letter` takes its letter out of the text that is laid out.
    if (node.tag === '#text' && string(layout.text[row]).length >= node.text.length)
      node.text = string(layout.text[row]);
  }
  for (const [row, owner] of textBoxes.layoutIndex.entries()) {
    const node = all[layout.nodeIndex[owner] ?? -1];
    if (node && (textBoxes.layoutIndex[row - 1] === owner || textBoxes.layoutIndex[row + 1] === owner))
      (node.lines ??= []).push(toBounds(textBoxes.bounds[row]));
  }
  const rare = (
    column: { index: number[]; value?: number[] } | undefined,
    set: (node: DomNode, value: string) => void,
  ): void =>
    column?.index.forEach((index, row) => all[index] && set(all[index], string(column.value?.[row])));
  rare(table.inputValue, (node, value) => (node.text = value));
  rare(table.textValue, (node, value) => (node.text = value));
  rare(table.inputChecked, (node) => (node.checked = true));
  rare(table.optionSelected, (node) => (node.checked = true));
  rare(table.isClickable, (node) => (node.listens = true));
  rare(table.shadowRootType, (node, kind) => (node.shadow = kind === 'closed' ? 'closed' : 'open'));

  const root = all[0];
  if (!root) throw new Error('The page has no document.');
  const [left, top, right, bottom] = root.box ?? [0, 0, 0, 0];
  return {
    url: string(snapshot.documentURL),
    title: string(snapshot.title),
    root,
    all,
    nodes,
    strings,
    scroll: [snapshot.scrollOffsetX ?? 0, snapshot.scrollOffsetY ?? 0],
    viewport: { width: right - left, height: bottom - top },
    contentSize: { width: snapshot.contentWidth ?? 0, height: snapshot.contentHeight ?? 0 },
    topPaintOrder,
    focused: null,
  };
}

/** The documents of one process, the outermost first. Each frame's element leads to its own. */
export function unpackSnapshot({
  documents,
  strings,
}: Protocol.DOMSnapshot.CaptureSnapshotResponse): DomDocument[] {
  const unpacked = documents.map((document) => unpack(document, strings));
  for (const [at, { nodes }] of documents.entries()) {
    nodes.contentDocumentIndex?.index.forEach((index, row) => {
      const owner = unpacked[at]?.all[index];
      if (owner) owner.content = unpacked[nodes.contentDocumentIndex?.value[row] ?? -1];
    });
  }
  return unpacked;
}

/** A snapshot leaves out what a modal dialog lays over the rest of its document. */
export function addBackdrop({ scroll: [x, y], viewport }: DomDocument, dialog: DomNode): void {
  const { parent, styles, paintOrder } = dialog;
  const box: Bounds = [x, y, x + viewport.width, y + viewport.height];
  const backdrop = {
    backendId: 0,
    tag: '::backdrop',
    attributes: {},
    parent,
    children: [],
    box,
    styles,
    text: '',
  };
  parent?.children.push({ ...backdrop, paintOrder: paintOrder - 0.5 });
}

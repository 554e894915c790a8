import type { Bounds } from '../geometry/spaces';

export const LIVE_SOURCES = ['dump', 'uiautomator2', 'layout'] as const;

export type LiveSource = (typeof LIVE_SOURCES)[number];
export type TreeSource = LiveSource | 'file';

export const SOURCE_NAMES: Record<TreeSource, string> = {
  dump: 'uiautomator dump',
  uiautomator2: 'UiAutomator2',
  layout: 'android layout',
  file: 'file',
};

export interface UiNode {
  /** Position in `UiTree.nodes`, which is in document order. */
  index: number;
  parent: number | null;
  depth: number;
  text: string;
  desc: string;
  id: string;
  class: string;
  package: string;
  hint: string;
  /** As reported: bounds can be zero, inverted or off the screen. */
  bounds: Bounds;
  clickable: boolean;
  longClickable: boolean;
  scrollable: boolean;
  checkable: boolean;
  checked: boolean;
  enabled: boolean;
  focusable: boolean;
  focused: boolean;
  selected: boolean;
  password: boolean;
  /** The source's attributes that have no field above. */
  extra: Record<string, string>;
}

export interface UiTree {
  status: 'ok' | 'empty' | 'truncated' | 'failed';
  /** The cause and the cure, whenever the status is not `ok`. */
  reason: string | null;
  source: TreeSource;
  nodes: UiNode[];
  /** When the reading began, in epoch milliseconds. */
  capturedAt: number;
  durationMs: number;
  /** The geometry epoch that the bounds belong to. */
  epoch: number;
}

/** What a parser knows of a tree. */
export type ParsedTree = Pick<UiTree, 'status' | 'reason' | 'nodes'>;

export function failedTree(reason: string): ParsedTree {
  return { status: 'failed', reason, nodes: [] };
}

export function completeTree(nodes: UiNode[]): ParsedTree {
  if (nodes.length > 0) return { status: 'ok', reason: null, nodes };
  const reason = 'The tree was read and holds no nodes. Wake and unlock the phone, or use the picture.';
  return { status: 'empty', reason, nodes };
}

/** A tree that came from no device. */
export function fileTree(parsed: ParsedTree): UiTree {
  return { ...parsed, source: 'file', capturedAt: Date.now(), durationMs: 0, epoch: 0 };
}

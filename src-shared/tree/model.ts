import { monotonicNow } from '../clock';
import type { Bounds } from '../geometry/spaces';
import type { WebElement, WebPage } from './web/model';

export const PHONE_SOURCES = ['live', 'dump', 'uiautomator2', 'layout'] as const;

export type PhoneSource = (typeof PHONE_SOURCES)[number];
export type TreeSource = PhoneSource | 'file';

export const SOURCE_NAMES: Record<TreeSource, string> = {
  live: 'the live reader',
  dump: 'the basic reader',
  uiautomator2: 'UiAutomator2',
  layout: 'android layout',
  file: 'file',
};

/** A dialog is an `app` window. `system` is the notification shade, the volume panel and the like. */
export const WINDOW_KINDS = ['app', 'popup', 'keyboard', 'system-bar', 'system'] as const;

export interface UiWindow {
  kind: (typeof WINDOW_KINDS)[number];
  /** The window manager's title, such as `PopupWindow:5c1e0f2`. It can be empty. */
  title: string;
  /** Where it takes touches, which for a keyboard is less than its root's bounds. Empty under gesture navigation's bar. */
  bounds: Bounds;
  /** The window manager names it and the source cannot read it, so its root has no children. */
  unread?: true;
}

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
  /** On a root, where its window is known. Such roots are ordered from the bottom window to the top one. */
  window?: UiWindow;
  /** On a WebView's node. */
  page?: WebPage;
  /** On an element of a page that was read. Its bounds are the part that shows, or else its whole place. */
  web?: WebElement;
}

export interface UiTree {
  status: 'ok' | 'empty' | 'truncated' | 'failed';
  /** The cause and the cure, whenever the status is not `ok`. */
  reason: string | null;
  source: TreeSource;
  nodes: UiNode[];
  /** Why the dump stood in for the live reader. */
  fallback?: string;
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
  return { ...parsed, source: 'file', capturedAt: monotonicNow(), durationMs: 0, epoch: 0 };
}

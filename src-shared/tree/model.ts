import type { Bounds } from '../geometry/spaces';

export type TreeSource = 'dump' | 'uiautomator2' | 'layout' | 'file';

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

import type { AdbLink } from '@main/adb/link';
import { logFailure, logged } from '@main/support/debug-log';
import type { Bounds } from '@shared/geometry/spaces';
import { nodeFromAttributes } from '@shared/tree/attributes';
import type { UiNode, UiWindow } from '@shared/tree/model';
import { descendantsOf, labelOf, takesTaps } from '@shared/tree/nodes';
import { area, clip, formatBounds, union } from '@shared/geometry/bounds';
import { arrangeWindows, isBarShaped } from '@shared/tree/windows';
import { frameOf, hasFlag, keysIn, visibleWindows } from '../displays/dumpsys-window';
import { printed } from '../displays/read-display';

/** A window as `dumpsys window windows` describes it. */
export interface ListedWindow {
  package: string;
  frame: Bounds;
  window: UiWindow;
}

const KINDS: Array<[RegExp, UiWindow['kind']]> = [
  [/^(INPUT_METHOD|2011)$/, 'keyboard'],
  [/^(STATUS_BAR|NAVIGATION_BAR|2000|2019)$/, 'system-bar'],
  [/^(APPLICATION_(SUB_)?PANEL|1000|1002)$/, 'popup'],
  [/^((BASE_|DRAWN_)?APPLICATION(_ATTACHED_DIALOG|_STARTING)?|[1-4]|1003)$/, 'app'],
];
/** From Android 13 a new clipboard or screenshot is shown in a corner of a window that spans the screen. */
const PREVIEW = /^(ClipboardOverlay|Screenshot)/;
/** A root has its window's bounds, but for shadows and the system's bars. */
const GOOD_FIT = 0.7;

function touchedPart(block: string, kind: UiWindow['kind'], frame: Bounds): Bounds {
  if (kind === 'keyboard') return keysIn(block, frame);
  const [left, top] = frame;
  const tappable = /type=tappableElement\b.*?insetsSize=Insets\{([^}]*)\}/.exec(block)?.[1];
  return kind === 'system-bar' && tappable && !/[1-9]/.test(tappable) ? [left, top, left, top] : frame;
}

/** The windows of a display that show and take touches, from the bottom to the top. */
export function parseWindowList(text: string, displayId: number): ListedWindow[] {
  const blocks = visibleWindows(text, displayId)
    .filter((block) => !hasFlag(block, 'NOT_TOUCHABLE'))
    .toReversed();
  return blocks.flatMap((block) => {
    const frame = frameOf(block);
    if (!frame) return [];
    const type = / ty=(\w+)/.exec(block)?.[1] ?? '';
    let kind = KINDS.find(([name]) => name.test(type))?.[1] ?? 'system';
    // Up to Android 10 the shade and the lock screen are the status bar's window, grown.
    if (kind === 'system-bar' && !isBarShaped(frame)) kind = 'system';
    const title = /^Window\{\S+ (?:u\d+ )?([^}\n]*)/.exec(block)?.[1]?.trim() ?? '';
    const window = { kind, title, bounds: touchedPart(block, kind, frame) };
    return [{ package: /\spackage=(\S+)/.exec(block)?.[1] ?? '', frame, window }];
  });
}

export async function readWindowList(adb: AdbLink, displayId: number): Promise<ListedWindow[]> {
  return parseWindowList(await printed(adb, 'dumpsys', 'window', 'windows'), displayId);
}

function previewIn(nodes: UiNode[], root: UiNode): Bounds {
  const parts = descendantsOf({ nodes }, root).filter((node) => takesTaps(node) || labelOf(node) !== '');
  return parts.length > 0 ? union(parts.map(({ bounds }) => bounds)) : [0, 0, 0, 0];
}

/** 1 where the bounds are the same, 0 where they share nothing or belong to different packages. */
function fit(root: UiNode, listed: ListedWindow): number {
  if (listed.package && listed.package !== root.package) return 0;
  const shared = area(clip(root.bounds, listed.frame));
  return shared / (area(root.bounds) + area(listed.frame) - shared);
}

/** Each root's window: the best fits first, and of two that fit alike the upper one. */
function pair(nodes: UiNode[], list: ListedWindow[]): Map<UiNode, ListedWindow> {
  const candidates = nodes
    .filter(({ parent }) => parent === null)
    .flatMap((root) => list.toReversed().map((listed) => ({ root, listed, score: fit(root, listed) })))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  const pairs = new Map<UiNode, ListedWindow>();
  const taken = new Set<ListedWindow>();
  for (const { root, listed } of candidates) {
    if (pairs.has(root) || taken.has(listed)) continue;
    pairs.set(root, listed);
    taken.add(listed);
  }
  return pairs;
}

/** Whether the list has a window for every root, so that the phone need not be asked again. */
export function explains(list: ListedWindow[], nodes: UiNode[]): boolean {
  const pairs = pair(nodes, list);
  return nodes.every((node) => {
    const listed = pairs.get(node);
    return node.parent !== null || (listed !== undefined && fit(node, listed) >= GOOD_FIT);
  });
}

/**
 * Names each root's window and puts the roots in order. With `withUnread`, for a source that reads only the
 * active window, each pop-up over that one becomes a root with no children.
 */
export function placeInWindows(nodes: UiNode[], list: ListedWindow[], withUnread = false): UiNode[] {
  const pairs = pair(nodes, list);
  const read = new Set(pairs.values());
  // A window that is not listed has just opened or closed, so it is the newest of the app's.
  const overApps = list.findLastIndex(({ window }) => window.kind === 'app' || window.kind === 'popup') + 0.5;
  const placed = nodes
    .filter(({ parent }) => parent === null)
    .sort((a, b) => area(b.bounds) - area(a.bounds))
    .map((root) => {
      const listed = pairs.get(root);
      const kind = root.package === 'com.android.systemui' && isBarShaped(root.bounds) ? 'system-bar' : 'app';
      const window: UiWindow = { kind, title: '', bounds: root.bounds, ...listed?.window };
      // A list that is used again may have an older frame.
      if (window.kind === 'app' || window.kind === 'popup') window.bounds = root.bounds;
      if (PREVIEW.test(window.title)) window.bounds = previewIn(nodes, root);
      return { root, window, layer: listed ? list.indexOf(listed) : kind === 'app' ? overApps : list.length };
    });
  const top = Math.max(...placed.map(({ layer }) => layer));
  const unread = list.flatMap((listed, layer) => {
    if (!withUnread || layer < top || read.has(listed) || listed.window.kind !== 'popup') return [];
    const attributes = {
      class: 'android.widget.PopupWindow',
      package: listed.package,
      bounds: formatBounds(listed.frame),
    };
    const root = nodeFromAttributes(attributes, -1);
    return [{ root, window: { ...listed.window, unread: true as const }, layer }];
  });
  return arrangeWindows(
    nodes,
    [...placed, ...unread].sort((a, b) => a.layer - b.layer),
  );
}

/** Orders the roots of a source that reads every window. It asks the phone only when other windows have come. */
export class WindowOrder {
  readonly #adb: AdbLink;
  readonly #known = new Map<number, { list: Promise<ListedWindow[]>; askedFor: string }>();
  readonly #ahead = new Map<number, Promise<ListedWindow[]>>();

  constructor(adb: AdbLink) {
    this.#adb = adb;
  }

  /** While a server starts. */
  prepare(displayId: number): void {
    this.#ask(displayId, '').catch((error: unknown) => {
      logFailure('list the windows', error);
      this.#known.delete(displayId);
    });
  }

  /** The answer is waited for only by a tree that the known list does not explain. */
  askAhead(displayId: number): void {
    this.#ahead.set(
      displayId,
      readWindowList(this.#adb, displayId).catch(logged('list the windows', [] as ListedWindow[])),
    );
  }

  async place(nodes: UiNode[], displayId: number): Promise<{ nodes: UiNode[]; list: ListedWindow[] }> {
    const roots = nodes.filter(({ parent }) => parent === null);
    const signature = roots
      .map((root) => `${root.package}${formatBounds(root.bounds)}`)
      .sort()
      .join();
    const known = this.#known.get(displayId);
    let list = await known?.list.catch(logged('list the windows'));
    if (!list || (known?.askedFor !== signature && !explains(list, roots))) {
      const ahead = this.#ahead.get(displayId);
      this.#ahead.delete(displayId);
      list = (await ahead) ?? [];
      if (ahead && explains(list, roots)) this.#known.set(displayId, { list: ahead, askedFor: signature });
      else list = await this.#ask(displayId, signature);
    }
    return { nodes: placeInWindows(nodes, list), list };
  }

  #ask(displayId: number, askedFor: string): Promise<ListedWindow[]> {
    const list = readWindowList(this.#adb, displayId);
    this.#known.set(displayId, { list, askedFor });
    return list;
  }
}

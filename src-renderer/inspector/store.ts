import { create } from 'zustand';
import type { OpenedSnapshot, TreeNews } from '@shared/commands/inspector';
import type { Bounds, Point } from '@shared/geometry/spaces';
import { nodesAt } from '@shared/tree/hit-test';
import { sameElement } from '@shared/tree/identity';
import type { UiNode, UiTree } from '@shared/tree/model';
import { ancestorsOf, focusedNode, isInteractive } from '@shared/tree/nodes';
import { SOURCE_ABILITIES } from '@shared/tree/sources';
import { readOnly, setter } from '../shell/read-only';
import { showTab } from '../shell/workspace';
import { useStage } from '../stage/store';

export type InspectorView = 'tree' | 'diff' | 'accessibility';

export interface InspectorState {
  /** The device's tree. `stale` is null while no video tells. `following` holds while quick readings keep coming. */
  live: { tree: UiTree | null; readAt: number; reading: boolean; stale: boolean | null; following: boolean };
  /** A click on a screen that no tree showed yet. */
  awaitedPick: Point<'input'> | null;
  /** Why the device's tree is not being followed. */
  failure: unknown;
  /** Grows each time that a new reading is asked for. */
  refreshes: number;
  /** The tree of what the stage shows, frozen or live. */
  tree: UiTree | null;
  selected: UiNode | null;
  /** The selection while there is no tree, as when another tab is open. The next tree takes it up. */
  held: { tree: UiTree; node: UiNode } | null;
  hovered: UiNode | null;
  /** Where a differing node was, or where the other source puts it. */
  ghost: Bounds | null;
  /** The nodes under the point last picked. */
  overlapping: UiNode[];
  collapsed: ReadonlySet<number>;
  query: string;
  interactiveOnly: boolean;
  /** Selects the focused node of each new tree, for a TV. */
  followFocus: boolean;
  /** Keeps the boxes on the stage outside Inspect mode. */
  alwaysBoxes: boolean;
  view: InspectorView;
  baseline: { title: string; tree: UiTree } | null;
  /** The files last opened, with what is doubtful about them. */
  opened: OpenedSnapshot | null;
}

export const noLiveTree = { tree: null, readAt: 0, reading: false, stale: null, following: false };
/** Longer than the pause between the readings of an animation that changes no node. */
const FOLLOWING_MS = 1500;
let followingTimer: number | undefined;

const store = create<InspectorState>(() => ({
  live: noLiveTree,
  awaitedPick: null,
  failure: null,
  refreshes: 0,
  tree: null,
  selected: null,
  held: null,
  hovered: null,
  ghost: null,
  overlapping: [],
  collapsed: new Set(),
  query: '',
  interactiveOnly: false,
  followFocus: false,
  alwaysBoxes: false,
  view: 'tree',
  baseline: null,
  opened: null,
}));

export const useInspector = readOnly(store);
export const setOpened = setter(store, 'opened');
export const setFailure = setter(store, 'failure');

/** Takes the tree that belongs to the stage's picture. A tree of another geometry is never shown. */
function syncTree(): void {
  const { frozen, geometry } = useStage.getState();
  const { live, tree: before, selected, hovered, held, collapsed, followFocus } = store.getState();
  const fits = live.tree?.status === 'failed' || live.tree?.epoch === geometry?.epoch;
  const tree = frozen ? frozen.observation.tree : fits ? live.tree : null;
  if (tree === before) return;
  const carry = (node: UiNode | null | undefined): UiNode | null =>
    before && tree && node ? sameElement(before, node, tree) : null;
  const last = before && selected ? { tree: before, node: selected } : held;
  store.setState({
    tree,
    held: tree?.nodes.length ? null : last,
    selected: null,
    hovered: carry(hovered),
    overlapping: [],
    collapsed: new Set([...collapsed].flatMap((index) => carry(before?.nodes[index])?.index ?? [])),
  });
  select(followFocus && tree ? focusedNode(tree) : tree && last && sameElement(last.tree, last.node, tree));
}

useStage.subscribe((now, before) => {
  if (now.frozen !== before.frozen || now.geometry !== before.geometry) syncTree();
});

export function select(node: UiNode | null): void {
  store.setState(({ tree, collapsed, overlapping }) => {
    const above = new Set(tree && node ? ancestorsOf(tree, node).map(({ index }) => index) : []);
    const stillCollapsed = [...collapsed].filter((index) => !above.has(index));
    return {
      selected: node,
      collapsed: stillCollapsed.length === collapsed.size ? collapsed : new Set(stillCollapsed),
      overlapping: node && overlapping.includes(node) ? overlapping : [],
    };
  });
}

export function hover(hovered: UiNode | null, ghost: Bounds | null = null): void {
  const state = store.getState();
  if (state.hovered !== hovered || state.ghost !== ghost) store.setState({ hovered, ghost });
}

export function pickableAt(at: Point<'input'>): UiNode[] {
  const { tree, interactiveOnly } = store.getState();
  return tree ? nodesAt(tree, at).filter((node) => passesFilters(node, interactiveOnly)) : [];
}

/** A click waits for a tree of the screen that it was made on. */
export function pick(at: Point<'input'>): void {
  const { tree, live } = store.getState();
  const waits = !useStage.getState().frozen && (!tree || live.stale === true);
  store.setState({ awaitedPick: waits ? at : null });
  if (!waits) pickNow(at);
}

/** Picking the same stack again goes one node down it. */
function pickNow(at: Point<'input'>): void {
  const stack = pickableAt(at);
  const { overlapping } = store.getState();
  if (
    stack.length > 0 &&
    stack.length === overlapping.length &&
    stack.every((node, index) => node === overlapping[index])
  ) {
    return stepOverlap(1);
  }
  store.setState({ overlapping: stack });
  select(stack[0] ?? null);
}

export function stepOverlap(step: 1 | -1): void {
  const { overlapping, selected } = store.getState();
  const next = selected && overlapping.at((overlapping.indexOf(selected) + step) % overlapping.length);
  if (next) select(next);
}

export function setCollapsed(node: UiNode, collapse: boolean): void {
  const collapsed = new Set(store.getState().collapsed);
  collapsed[collapse ? 'add' : 'delete'](node.index);
  store.setState({ collapsed });
}

export function setFollowFocus(followFocus: boolean): void {
  store.setState({ followFocus });
  const { tree } = store.getState();
  if (followFocus && tree) select(focusedNode(tree));
}

export function refresh(): void {
  store.setState(({ refreshes }) => ({ refreshes: refreshes + 1 }));
}

export function passesFilters(node: UiNode, interactiveOnly: boolean): boolean {
  // A TV's controls take focus, and often no taps.
  return !interactiveOnly || isInteractive(node) || node.focusable;
}

/** Whether the picture has changed since the shown tree was read, and no quick readings follow it. */
export function useStale(): boolean {
  const frozen = useStage((stage) => stage.frozen !== null);
  return useInspector(({ live }) => live.stale === true && !live.following) && !frozen;
}

export function showInspectorView(view: InspectorView): void {
  store.setState({ view });
  showTab('inspector');
}

export function setSearch(query: string): void {
  store.setState({ query, view: 'tree' });
}

export function toggleOption(option: 'interactiveOnly' | 'alwaysBoxes'): void {
  store.setState((state) => ({ [option]: !state[option] }));
}

export function keepBaseline(title: string, tree: UiTree): void {
  store.setState({ baseline: { title, tree } });
}

export function updateLiveTree(change: Partial<InspectorState['live']>): void {
  store.setState(({ live }) => ({
    live: { ...live, ...change },
    ...(change === noLiveTree && { awaitedPick: null }),
  }));
  syncTree();
}

export function takeNews({ tree, read, reading, stale }: TreeNews): void {
  const source = (tree ?? store.getState().live.tree)?.source;
  const isFollowed = read?.justNow === true && source !== undefined && SOURCE_ABILITIES[source].quick;
  if (isFollowed) {
    clearTimeout(followingTimer);
    followingTimer = window.setTimeout(() => updateLiveTree({ following: false }), FOLLOWING_MS);
  }
  updateLiveTree({
    reading,
    stale,
    ...(tree !== undefined && { tree }),
    ...(read && { readAt: read.at, following: isFollowed }),
  });
  const { awaitedPick, tree: shown } = store.getState();
  if (!awaitedPick || !shown || (stale === true && !isFollowed)) return;
  store.setState({ awaitedPick: null });
  pickNow(awaitedPick);
}

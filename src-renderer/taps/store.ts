import { create } from 'zustand';
import type { Observation } from '@shared/observation';
import type { SourceStatus, TapRecord, Touch } from '@shared/taps/model';
import type { UiTree } from '@shared/tree/model';
import { readOnly } from '../shell/read-only';

/** The screen that a touch is drawn on. */
export interface Scene {
  touch: Touch;
  observation: Observation;
  /** Why it is not the screen from just before the touch, if it is not. */
  caveat: string | null;
}

export interface Watched {
  touches: Touch[];
  sources: SourceStatus[];
  notes: string[];
  /** Read through the test's Appium session, the newest first. */
  trees: UiTree[];
}

interface TapsState extends Watched {
  /** Listed in place of the live touches while it is open. */
  record: TapRecord | null;
  /** Logs on this computer that Watch mode follows. */
  follow: string[];
  readTrees: boolean;
  failure: unknown;
  scene: Scene | null;
  /** The touch that the doctor's answer is about. */
  explained: string | null;
  busy: boolean;
}

const touchesKept = 1000;
const treesKept = 40;

const nothingWatched: Watched = { touches: [], sources: [], notes: [], trees: [] };

const store = create<TapsState>(() => ({
  ...nothingWatched,
  record: null,
  follow: [],
  readTrees: true,
  failure: null,
  scene: null,
  explained: null,
  busy: false,
}));

export const useTaps = readOnly(store);

function withTouch(touches: Touch[], touch: Touch): Touch[] {
  const known = touches.some(({ id }) => id === touch.id);
  return known
    ? touches.map((each) => (each.id === touch.id ? touch : each))
    : [...touches, touch].slice(-touchesKept);
}

export function addNews({
  touch,
  sources,
  note,
}: {
  touch?: Touch;
  sources?: SourceStatus[];
  note?: string;
}): void {
  store.setState((state) => ({
    touches: touch ? withTouch(state.touches, touch) : state.touches,
    sources: sources ?? state.sources,
    notes: note ? [...state.notes.slice(-4), note] : state.notes,
  }));
}

export function addTree(tree: UiTree): void {
  store.setState(({ trees }) => ({ trees: [tree, ...trees].slice(0, treesKept) }));
}

export function forgetWatched(): void {
  store.setState(({ record, scene }) => ({ ...nothingWatched, scene: record && scene }));
}

export function beginWatch(): void {
  store.setState({ failure: null, notes: [] });
}

export function failWatch(failure: unknown): void {
  store.setState({ failure });
}

/** Null lists the live touches again. */
export function setRecord(record: TapRecord | null): void {
  store.setState({ record, scene: null, explained: null });
}

export function setScene(scene: Scene): void {
  store.setState({ scene });
}

export function setExplained(explained: string | null): void {
  store.setState({ explained });
}

export function setBusy(busy: boolean): void {
  store.setState({ busy });
}

export function followLogs(paths: string[]): void {
  store.setState({ follow: [...new Set(paths)] });
}

export function setReadTrees(readTrees: boolean): void {
  store.setState({ readTrees });
}

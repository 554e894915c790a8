import { create } from 'zustand';
import type { Observation } from '@shared/observation';
import type { SourceStatus, TapRecord, Touch, WatchNews } from '@shared/taps/model';
import type { UiTree } from '@shared/tree/model';
import { readOnly, setter } from '../shell/read-only';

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
export const failWatch = setter(store, 'failure');
export const setScene = setter(store, 'scene');
export const setExplained = setter(store, 'explained');
export const setBusy = setter(store, 'busy');
export const setReadTrees = setter(store, 'readTrees');

function withTouch(touches: Touch[], touch: Touch): Touch[] {
  const known = touches.some(({ id }) => id === touch.id);
  return known
    ? touches.map((each) => (each.id === touch.id ? touch : each))
    : [...touches, touch].slice(-touchesKept);
}

export function addNews({ touch, sources, note }: WatchNews): void {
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

/** Null lists the live touches again. */
export function setRecord(record: TapRecord | null): void {
  store.setState({ record, scene: null, explained: null });
}

export function followLogs(paths: string[]): void {
  store.setState({ follow: [...new Set(paths)] });
}

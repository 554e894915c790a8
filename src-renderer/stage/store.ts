import { create } from 'zustand';
import { monotonicNow } from '@shared/clock';
import type { ErrorInfo } from '@shared/errors';
import { clamp } from '@shared/geometry/bounds';
import type { Conversion, DisplayGeometry, Size } from '@shared/geometry/spaces';
import type { Observation } from '@shared/observation';
import type { VideoState } from '@shared/video';
import type { StageMode } from '../shell/feature';
import { readOnly, setter } from '../shell/read-only';
import { type PlayerEvent } from './player/messages';

export interface StageState {
  mode: StageMode;
  /** Shown in place of the video: a snapshot, a step of a run, or a past frame. */
  frozen: { title: string; observation: Observation } | null;
  /** Of what is shown, frozen or live. */
  geometry: DisplayGeometry | null;
  liveGeometry: DisplayGeometry | null;
  /** The live picture's own size, once there is one. */
  videoSize: Size | null;
  video: VideoState;
  failure: ErrorInfo | null;
  /** The live picture is one flat colour. */
  flat: boolean;
  stats: { fps: number; bitsPerSecond: number };
  /** When the live picture last came to rest. */
  settledAt: number | null;
  /** 1 fits the picture to the stage. */
  zoom: number;
  /** Null while the pointer is off the picture. `colour` is `#RRGGBB`, and follows a moment later. */
  pointer: { conversion: Conversion; colour: string | null } | null;
}

/** Stands in for a screen whose size is not known. */
export const usualScreen = { width: 1080, height: 2400 };

const noLiveVideo = {
  liveGeometry: null,
  videoSize: null,
  video: { mode: 'starting' },
  failure: null,
  flat: false,
  stats: { fps: 0, bitsPerSecond: 0 },
  settledAt: null,
} satisfies Partial<StageState>;

const store = create<StageState>(() => ({
  ...noLiveVideo,
  mode: 'drive',
  frozen: null,
  geometry: null,
  zoom: 1,
  pointer: null,
}));

export const useStage = readOnly(store);
export const setMode = setter(store, 'mode');
export const setPointer = setter(store, 'pointer');

export function setZoom(zoom: number): void {
  store.setState({ zoom: clamp(zoom, 1, 8) });
}

function setLiveGeometry(liveGeometry: DisplayGeometry | null): void {
  store.setState(({ frozen }) => ({
    liveGeometry,
    geometry: frozen?.observation.geometry ?? liveGeometry,
  }));
}

/** A stored picture cannot be driven, so Drive gives way to Inspect. */
export function freeze(title: string, observation: Observation): void {
  store.setState(({ mode }) => ({
    frozen: { title, observation },
    geometry: observation.geometry,
    pointer: null,
    mode: mode === 'drive' ? 'inspect' : mode,
  }));
}

/** Watch stays, because another tool may still be driving the phone. */
export function unfreeze(): void {
  store.setState(({ frozen, liveGeometry, mode }) =>
    frozen
      ? { frozen: null, geometry: liveGeometry, pointer: null, mode: mode === 'watch' ? mode : 'drive' }
      : {},
  );
}

/** Leaves alone a picture that has been put on the stage since. */
export function takeOffStage(observation: Observation | null | undefined): void {
  if (observation && store.getState().frozen?.observation === observation) unfreeze();
}

export function receivePlayerEvent(event: PlayerEvent): void {
  switch (event.type) {
    case 'geometry':
      return setLiveGeometry(event.geometry);
    case 'state':
      return store.setState({ video: event.state, failure: null });
    case 'failed':
      return store.setState({ failure: event.error });
    case 'settled':
      return store.setState({ settledAt: monotonicNow() });
    case 'showing':
      return store.setState({ videoSize: event.size, failure: null });
    case 'flat':
      return store.setState({ flat: event.flat });
    case 'stats':
      return store.setState({ stats: event });
    case 'sample':
      return;
  }
}

export function endLiveVideo(): void {
  store.setState({ ...noLiveVideo, pointer: null });
  setLiveGeometry(null);
}

import type { Bounds, DisplayGeometry, Size } from './geometry/spaces';
import type { UiTree } from './tree/model';

/** `secret`: Tapscope made it black, since a secret was typed on that screen and no tree tells where it shows. */
export const blankCauses = [
  'secure-window',
  'screen-off',
  'wrong-display',
  'stalled-stream',
  'secret',
  'unknown',
] as const;
export type BlankCause = (typeof blankCauses)[number];

export interface Picture {
  bytes: Uint8Array;
  mime: 'image/png' | 'image/jpeg';
  /** Read from the picture itself. It always shows the whole display. */
  size: Size;
  /** `withheld` is a black stand-in for a picture that the phone refused; `blank` then says why. */
  source: 'video' | 'screencap' | 'screencap-file' | 'yadb' | 'file' | 'withheld';
  capturedAt: number;
  blank: { cause: BlankCause } | null;
  /** The same frame as a JPEG of another size, far sooner than resizing. Null once the screen has changed. */
  retake?(size: Size): Promise<Uint8Array | null>;
}

export interface ForegroundApp {
  package: string;
  activity: string | null;
}

/** What one display showed at one moment. A part that was not asked for is null. */
export interface Observation {
  id: string;
  serial: string;
  at: number;
  geometry: DisplayGeometry;
  picture: Picture | null;
  tree: UiTree | null;
  /** The tree is from before the last touch. The picture shows that it still holds, except in this area. */
  outdated?: Bounds;
  foreground: ForegroundApp | null;
}

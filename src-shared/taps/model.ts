/** Touches that Tapscope did not make: other tools' taps and swipes, and real fingers. */
import type { Pair } from '../geometry/offset/mapping';
import type { Bounds, Size, TraceStage } from '../geometry/spaces';
import type { Picture } from '../observation';
import { defineTopic } from '../topics';
import type { UiTree } from '../tree/model';
import { TOOL_NAMES, type TapTool } from './tools';

/** What a record says that a touch was meant for. */
export interface NamedElement {
  name: string;
  /** In a form that the Inspector's search reads. */
  locator: string | null;
  /** Where the tool believed it to be, in input pixels. */
  bounds: Bounds | null;
  enabled?: boolean;
}

export interface Touch {
  id: string;
  kind: 'tap' | 'long-press' | 'swipe';
  tool: TapTool;
  /** The file or the live source that told of it. */
  source: string;
  /** Epoch milliseconds. Null when the source gives no time. */
  at: number | null;
  /** In input pixels, on the screen or not. Null when the source gives none, as for Appium's element clicks. */
  point: Pair | null;
  /** Where a swipe ended. */
  to: Pair | null;
  durationMs: number | null;
  /** Null when the source does not say. */
  displayId: number | null;
  element: NamedElement | null;
  /** The line of the log that holds it. */
  line: number | null;
  /** The tool's own conversion, ending in the point. */
  stages: TraceStage[];
  /** The screen as the tool knew it. */
  screen: Size | null;
  density: number | null;
  /** Its screen among those of its record. */
  screenId: string | null;
}

export interface StoredScreen {
  picture: Picture | null;
  tree: UiTree | null;
  /** It shows the screen some time after the touch, and so says nothing of what lay under it. */
  after?: boolean;
}

export interface TapRecord {
  path: string;
  /** Such as "Midscene report". */
  kind: string;
  touches: Touch[];
  screens: Record<string, StoredScreen>;
  /** What the record holds that could not be read, or is missing from it. */
  notes: string[];
}

export interface SourceStatus {
  id: 'adbd' | 'appium' | 'fingers' | 'log';
  name: string;
  /** `unknown`: nothing shows yet whether it works, so its silence proves nothing. */
  state: 'working' | 'unknown' | 'unavailable';
  detail: string;
}

/** A touch that comes again under the same id replaces the earlier one. */
export interface WatchNews {
  touch?: Touch;
  sources?: SourceStatus[];
  note?: string;
}

export const watchNews = defineTopic<WatchNews & { watchId: string }>('taps.news');

/** Such as `Midscene: tap “Sign in” at 540,955`. */
export function describeTouch({ tool, kind, point, to, element }: Touch): string {
  const place = !point ? '' : to ? ` from ${point.join()} to ${to.join()}` : ` at ${point.join()}`;
  const what = element ? ` “${element.name}”` : point ? '' : ' at a place that the source does not give';
  return `${TOOL_NAMES[tool]}: ${kind.replace('-', ' ')}${what}${place}`;
}

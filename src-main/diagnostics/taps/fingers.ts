/** Real fingers, from the kernel's input events. Injected taps never pass there. */
import { monotonicNow } from '@shared/clock';
import { panelToInput } from '@shared/geometry/display';
import { digitiserToPanel, sentStage } from '@shared/geometry/foreign';
import type { Pair } from '@shared/geometry/offset/mapping';
import { point, type DisplayGeometry } from '@shared/geometry/spaces';
import { stroke, type Found } from './touch';

interface Axis {
  min: number;
  max: number;
}

export interface TouchPanel {
  path: string;
  x: Axis;
  y: Axis;
}

const maxPathPoints = 2000;

/** An emulator has a touch device for each display that it could have, and the first is the main one's. */
const otherEmulatedDisplay = /name: *"virtio_input_multi_touch_(?!1")/;

/**
 * From `getevent -lp`: every panel that may be the main display's, as a foldable has two. A touchpad has the same
 * axes, so where any panel says that it is direct, only those count.
 */
export function findTouchPanels(listing: string): TouchPanel[] {
  const panels = listing.split(/^add device \d+: /m).flatMap((device) => {
    const [x, y] = ['X', 'Y'].map((name) => {
      const match = new RegExp(`ABS_MT_POSITION_${name} *: .*?min (-?\\d+), max (\\d+)`).exec(device);
      return match && { min: Number(match[1]), max: Number(match[2]) };
    });
    const path = /^\/dev\/input\/\S+/.exec(device)?.[0];
    return path && x && y && !otherEmulatedDisplay.test(device)
      ? { path, x, y, direct: device.includes('INPUT_PROP_DIRECT') }
      : [];
  });
  return panels.some(({ direct }) => direct) ? panels.filter(({ direct }) => direct) : panels;
}

interface Slot {
  /** The kernel reports only what changed, so a slot keeps its place from one finger to the next. */
  place: [number | null, number | null];
  finger: { path: Pair[]; seconds: number; lifted: boolean } | null;
}

/** Reads `getevent -lt`: https://www.kernel.org/doc/html/latest/input/multi-touch-protocol.html */
export class FingerReader {
  readonly #panel: TouchPanel;
  readonly #slots = new Map<number, Slot>();
  #current = 0;

  constructor(panel: TouchPanel) {
    this.#panel = panel;
  }

  /** The touches that this line ends. */
  read(line: string): Array<{ path: Pair[]; durationMs: number }> {
    const [, time, code, text = ''] = /^\[ *([\d.]+)\].*?EV_\w+ +(\w+) +(\w+)/.exec(line) ?? [];
    const [seconds, value] = [Number(time), Number.parseInt(text, 16) | 0];
    if (code === 'ABS_MT_SLOT') this.#current = value;
    const slot = this.#slots.get(this.#current) ?? { place: [null, null], finger: null };
    this.#slots.set(this.#current, slot);
    if (code === 'ABS_MT_POSITION_X') slot.place[0] = value;
    if (code === 'ABS_MT_POSITION_Y') slot.place[1] = value;
    const down = code === 'ABS_MT_TRACKING_ID' ? value >= 0 : code === 'BTN_TOUCH' ? text === 'DOWN' : null;
    if (down) slot.finger ??= { path: [], seconds, lifted: false };
    // Older panels never end a finger by its id, only all of them by the button.
    const lifted = down !== false ? [] : code === 'BTN_TOUCH' ? this.#slots.values() : [slot];
    for (const { finger } of lifted) if (finger) finger.lifted = true;
    if (code !== 'SYN_REPORT') return [];

    return [...this.#slots.values()].flatMap((each) => {
      const { finger } = each;
      const [x, y] = each.place;
      if (!finger) return [];
      if (x !== null && y !== null) finger.path[Math.min(finger.path.length, maxPathPoints)] = [x, y];
      if (!finger.lifted) return [];
      each.finger = null;
      return { path: finger.path, durationMs: Math.round((seconds - finger.seconds) * 1000) };
    });
  }

  toTouch({ path, durationMs }: { path: Pair[]; durationMs: number }, geometry: DisplayGeometry): Found {
    const { panel, input: screen } = geometry;
    const { x: across, y: down } = this.#panel;
    const inInput = path.map(([x, y]): Pair => {
      const onPanel = point(
        'panel',
        digitiserToPanel(x, across, panel.width),
        digitiserToPanel(y, down, panel.height),
      );
      const input = panelToInput(onPanel, geometry);
      return [input.x, input.y];
    });
    const [first] = inInput;
    const size = { width: across.max - across.min + 1, height: down.max - down.min + 1 };
    const stages = first && [
      {
        space: 'panel' as const,
        label: 'Touch panel',
        value: path[0] ?? [],
        size,
        factor: null,
        formula: 'in its own units, from getevent',
      },
      sentStage(first, screen, 'scaled to the panel’s pixels, and turned with the screen'),
    ];
    return {
      ...stroke(inInput, durationMs),
      tool: 'finger',
      at: monotonicNow() - durationMs,
      displayId: 0,
      stages: stages ?? [],
    };
  }
}

import type { DisplayInfo } from '@shared/devices';
import type { Rotation, Size } from '@shared/geometry/spaces';

export interface LogicalDisplay extends DisplayInfo {
  panel: Size;
  density: number | null;
  /** What `screencap -d` takes. It does not fit a number. Null for a virtual display. */
  physicalId: string | null;
  hasContent: boolean;
  /** Another program's own surface, such as scrcpy's, which nobody would pick. */
  private: boolean;
}

type Info = Omit<LogicalDisplay, 'id' | 'panel' | 'hasContent'>;

const MAX_SIDE = 65_535;

export function sizeOf(match: RegExpExecArray | null): Size | null {
  const [width, height] = [Number(match?.[1]), Number(match?.[2])];
  return width > 0 && height > 0 && width <= MAX_SIDE && height <= MAX_SIDE ? { width, height } : null;
}

function parseInfo(line: string): Info | null {
  // The name is localised free text, and up to Android 10 its quotes also hold the id.
  const named = /DisplayInfo\{"(.{0,200}?)(?:, displayId \d+)?"(?=, )/.exec(line.slice(0, 300));
  const rest = line.slice(named ? named.index + named[0].length : 0);
  const size = sizeOf(/\breal (\d+) x (\d+)/.exec(rest));
  if (!size) return null;
  return {
    name: named?.[1] ?? '',
    size,
    rotation: Number(/\brotation ([0-3])\b/.exec(rest)?.[1] ?? 0) as Rotation,
    on: !/, state (OFF|DOZE)/.test(rest),
    density: Number(/\bdensity (\d{1,5})\b/.exec(rest)?.[1]) || null,
    physicalId: /uniqueId "local:(\d+)"/.exec(rest)?.[1] ?? null,
    private: rest.includes('FLAG_PRIVATE'),
  };
}

/** The logical displays of `dumpsys display`, by id. */
export function parseDisplays(text: string): LogicalDisplay[] {
  const found = new Map<number, { base?: Info; override?: Info; hasContent: boolean }>();
  let id = 0;
  for (const line of text.split('\n').map((untrimmed) => untrimmed.trim())) {
    id = Number(/^(?:Display |mDisplayId=)(\d{1,9}):?$/.exec(line)?.[1] ?? id);
    const field = /^m(BaseDisplayInfo|OverrideDisplayInfo|HasContent)=/.exec(line)?.[1];
    if (!field) continue;
    const entry = found.get(id) ?? { hasContent: true };
    found.set(id, entry);
    if (field === 'HasContent') entry.hasContent = line.endsWith('true');
    else entry[field === 'BaseDisplayInfo' ? 'base' : 'override'] ??= parseInfo(line) ?? undefined;
  }
  return [...found]
    .flatMap(([id, { base, override, hasContent }]) => {
      const current = override ?? base;
      if (!current) return [];
      const { width, height } = current.size;
      const panel = base?.size ?? (current.rotation % 2 ? { width: height, height: width } : current.size);
      // The override keeps the state that it had when it was last laid out.
      return [{ ...current, id, panel, hasContent, on: (base ?? current).on }];
    })
    .sort((a, b) => a.id - b.id);
}

/** `wm size`, which ignores rotation. */
export function parseWmSize(text: string): { panel: Size; override: Size | null } | null {
  const panel = sizeOf(/Physical size: (\d+)x(\d+)/.exec(text));
  return panel && { panel, override: sizeOf(/Override size: (\d+)x(\d+)/.exec(text)) };
}

export function parseWmDensity(text: string): number | null {
  return (
    Number((/Override density: (\d{1,5})\b/.exec(text) ?? /Physical density: (\d{1,5})\b/.exec(text))?.[1]) ||
    null
  );
}

/** `dumpsys input`: the viewport's turn or, on old versions, the touch screen's. */
export function parseInputRotation(text: string, displayId: number): Rotation | null {
  const viewport = new RegExp(
    `Viewport.{0,20}?displayId=${displayId},.{0,200}?orientation=(?:Rotation|ROTATION_)?(\\d+)`,
  );
  const turn =
    viewport.exec(text)?.[1] ?? (displayId === 0 ? /SurfaceOrientation: (\d)/.exec(text)?.[1] : undefined);
  return turn === undefined ? null : quarterTurns(Number(turn));
}

/** Versions differ in whether they print degrees. */
export function quarterTurns(value: number): Rotation | null {
  const turns = value >= 90 ? value / 90 : value;
  return [0, 1, 2, 3].includes(turns) ? (turns as Rotation) : null;
}

/** `dumpsys SurfaceFlinger --display-id` */
export function parseSurfaceIds(text: string): Array<{ id: string; name: string }> {
  return [...text.matchAll(/^Display (\d+) \(.{0,200}?displayName="(.{0,200}?)"/gm)].map(
    ([, id = '', name = '']) => ({ id, name }),
  );
}

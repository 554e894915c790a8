import { drag, longPress, pinch, tap } from '@shared/commands/actions';
import type { CommandSpec } from '@shared/commands/spec';
import { distance } from '@shared/geometry/bounds';
import { dpToPixels } from '@shared/geometry/display';
import type { Conversion } from '@shared/geometry/spaces';

export interface FingerTrack {
  down: Conversion;
  last: Conversion;
  downAt: number;
  lastAt: number;
  /** When it first left the touch slop. */
  movedAt: number | null;
  lifted: boolean;
}

export interface NamedGesture {
  spec: Pick<CommandSpec, 'name' | 'caption' | 'description'>;
  args: Record<string, unknown>;

  conversions: Conversion[];
}

/** Android's own thresholds. */
const slopDp = 8;
const longPressMs = 400;

export function hasMoved({ down, last }: FingerTrack, density: number | null): boolean {
  return distance(down.input, last.input) > dpToPixels(slopDp, density ?? 320);
}

const pair = ({ input }: Conversion): [number, number] => [input.x, input.y];

/** The action that would do what a person's fingers did. */
export function nameGesture(first: FingerTrack, second: FingerTrack | undefined): NamedGesture {
  const { down, last, downAt, movedAt, lastAt } = first;
  const ms = Math.min(60_000, Math.max(1, Math.round(lastAt - downAt)));
  if (second) {
    const spread =
      distance(last.input, second.last.input) / Math.max(1, distance(down.input, second.down.input));
    const scale = Math.min(10, Math.max(0.1, Number(spread.toFixed(2))));
    const point = [
      Math.round((down.input.x + second.down.input.x) / 2),
      Math.round((down.input.y + second.down.input.y) / 2),
    ];
    return { spec: pinch, args: { scale, target: { point }, ms }, conversions: [down, second.down] };
  }
  const target = { point: pair(down) };

  if (movedAt !== null) {
    const held = Math.round(movedAt - downAt);
    const holdMs = held >= longPressMs ? Math.min(held, ms - 1) : 0;
    const args = { from: target, to: { point: pair(last) }, ms: ms - holdMs, holdMs };
    return { spec: drag, args, conversions: [down, last] };
  }
  if (ms >= longPressMs) return { spec: longPress, args: { target, ms }, conversions: [down] };
  return { spec: tap, args: { target }, conversions: [down] };
}

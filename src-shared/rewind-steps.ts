/** From the raw input on a timeline to the steps that a tester would write in a ticket. */
import { hasKeyboard } from './geometry/display';
import { type Clip, geometryAt, type StepMark } from './rewind';

export interface JoinedStep extends StepMark {
  /** What was typed, or null for typing that we did not see as text. Absent for any other step. */
  typed?: string | null;
}

const verbs: Record<string, string> = { tap: 'Tap', 'double-tap': 'Double-tap', 'long-press': 'Long-press' };

function directionOf({ points: [from, ...rest] }: Pick<StepMark, 'points'>): string {
  const to = rest.at(-1);
  if (!from || !to) return '';
  if (Math.abs(to.x - from.x) > Math.abs(to.y - from.y)) return to.x > from.x ? 'right' : 'left';
  return to.y > from.y ? 'down' : 'up';
}

function keyName(key: string): string {
  const names: Record<string, string> = { APP_SWITCH: 'Recents', DEL: 'Backspace', FORWARD_DEL: 'Delete' };
  const word = (part: string): string =>
    names[part] ?? part.charAt(0).toUpperCase() + part.slice(1).toLowerCase();
  return key.split('+').map(word).join('+').replaceAll('_', ' ');
}

/** Null for an action that has no words of its own here. `label` is that of the element touched. */
export function stepWords(step: Pick<StepMark, 'action' | 'args' | 'points'>, label = ''): string | null {
  const { action, args, points } = step;
  const place = label ? `'${label}'` : points[0] ? `at ${points[0].x},${points[0].y}` : 'somewhere';
  if (Object.hasOwn(verbs, action)) return `${verbs[action]} ${place}`;
  switch (action) {
    case 'drag':
      return args.holdMs && label ? `Drag ${place} ${directionOf(step)}` : `Swipe ${directionOf(step)}`;
    case 'wheel':
      return `Scroll ${Number(args.notches) < 0 ? 'up' : 'down'}`;
    case 'pinch':
      return `Pinch to zoom ${Number(args.scale) < 1 ? 'out' : 'in'}`;
    case 'key':
      return `Press ${keyName(String(args.key))}`;
    case 'rotate':
      return 'Rotate the screen';
    default:
      return null;
  }
}

function isOnKeyboard({ at, points: [first] }: StepMark, clip: Pick<Clip, 'geometries'>): boolean {
  const geometry = geometryAt(clip, at);
  return !!first && !!geometry && hasKeyboard(geometry, first);
}

/**
 * Keystrokes become one step, and so do turns of the wheel in one direction. Touches on the phone's keyboard lose
 * their places, which would spell a password.
 */
export function joinSteps(clip: Pick<Clip, 'marks' | 'typed' | 'geometries'>): JoinedStep[] {
  const steps: JoinedStep[] = [];
  for (const mark of clip.marks) {
    if (mark.kind !== 'step') continue;
    const last = steps.at(-1);
    const extend = (changes: Partial<JoinedStep>): void => {
      if (last) Object.assign(last, changes, { durationMs: mark.at + mark.durationMs - last.at });
    };
    const typed = isOnKeyboard(mark, clip) ? null : clip.typed[mark.id];
    const sameWay = Number(last?.args.notches) * Number(mark.args.notches) > 0;
    if (typed !== undefined && last?.typed !== undefined) {
      extend({ typed: typed === null || last.typed === null ? null : last.typed + typed });
    } else if (typed !== undefined) {
      steps.push({ ...mark, action: 'input', args: {}, points: [], typed });
    } else if (mark.args.key === 'DEL' && last?.typed) {
      extend({ typed: last.typed.replace(/.$/su, '') });
    } else if (mark.action === 'wheel' && last?.action === 'wheel' && sameWay) {
      const notches = Number(last.args.notches) + Number(mark.args.notches);
      if (Math.abs(notches) <= 100) extend({ args: { ...last.args, notches } });
      else steps.push({ ...mark });
    } else steps.push({ ...mark });
  }
  return steps.filter(({ typed }) => typed !== '');
}
